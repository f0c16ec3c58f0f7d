//! A formula as WGSL, for `common/formula.wgsl`. The code depends only on the formula's shape, and holds neither its
//! numbers nor any of its text, so a slider never recompiles it.

use std::collections::HashMap;

use glam::Vec4;

use super::{Formula, Node};

pub struct Wgsl {
    /// Defines `formula_value(point: vec3f) -> vec2f`. It calls `formula_constant(n: i32) -> vec2f`.
    pub code: String,
    /// The parts that are the same everywhere. They may depend on time, which is thus never rounded to f32.
    uniform_parts: Vec<Node>,
}

impl Wgsl {
    /// For a formula from a [`Scope::spacetime`](super::Scope::spacetime).
    pub fn new(formula: &Formula) -> Self {
        let mut writer = Writer::default();
        let result = writer.emit(&formula.0);
        writer.finish("formula_value(point: vec3f) -> vec2f", &result)
    }

    /// The same for several, as `formula_values`, which returns an array.
    pub fn of_each(formulas: &[&Formula]) -> Self {
        let mut writer = Writer::default();
        let results: Vec<_> = formulas.iter().map(|formula| writer.emit(&formula.0)).collect();
        let head = format!("formula_values(point: vec3f) -> array<vec2f, {}>", results.len());
        writer.finish(&head, &format!("array({})", results.join(", ")))
    }

    /// What `formula_constant` must return at this time, in `xy`.
    pub fn constants(&self, time: f64) -> impl ExactSizeIterator<Item = Vec4> {
        let values = self.uniform_parts.iter().map(move |part| part.evaluate(&[0.0, 0.0, 0.0, time]));
        values.map(|value| Vec4::new(value.re as f32, value.im as f32, 0.0, 0.0))
    }
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    uniform_parts: Vec<Node>,
    /// The values of the calls that have a line already, by the address of the arguments that a variable's uses share.
    written: HashMap<*const Node, String>,
}

impl Writer {
    fn finish(self, head: &str, result: &str) -> Wgsl {
        let body: String = self.lines.iter().enumerate().map(|(n, line)| format!("let v{n} = {line};\n")).collect();
        Wgsl { code: format!("fn {head} {{\n{body}return {result};\n}}"), uniform_parts: self.uniform_parts }
    }

    /// Adds the lines that compute `node`, and returns the name of its value. One operation a line keeps nesting shallow.
    fn emit(&mut self, node: &Node) -> String {
        let address = node.children().first().map(std::ptr::from_ref);
        if let Some(name) = address.and_then(|address| self.written.get(&address)) {
            return name.clone();
        }
        let varies = node.any(&|part| matches!(part, Node::Input(0..3)));
        let line = match node {
            Node::Input(axis) if varies => return format!("vec2f(point[{axis}], 0.0)"),
            Node::Call(function, arguments) if varies => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.emit(argument)).collect();
                format!("f_{}({})", format!("{function:?}").to_lowercase(), arguments.join(", "))
            }
            _ => {
                self.uniform_parts.push(node.clone());
                format!("formula_constant({})", self.uniform_parts.len() - 1)
            }
        };
        let name = format!("v{}", self.lines.len());
        self.lines.push(line);
        self.written.extend(address.map(|address| (address, name.clone())));
        name
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use num_complex::{Complex32, Complex64};

    use super::super::Scope;
    use super::super::functions::{Function, function_names};
    use super::*;
    use crate::gpu::{Encoder, Shader};
    use crate::testing::gpu;

    const HARNESS: &str = "
        @group(0) @binding(0) var<uniform> constants: array<vec4f, 64>;
        @group(1) @binding(0) var<storage, read> points: array<vec4f>;
        @group(1) @binding(1) var<storage, read_write> values: array<vec2f>;
        fn formula_constant(n: i32) -> vec2f { return constants[n].xy; }
        @compute @workgroup_size(64) fn run(@builtin(local_invocation_index) n: u32) {
            values[n] = formula_value(points[n].xyz);
        }";

    fn parse(text: &str) -> Formula {
        Formula::parse(text, &Scope::spacetime()).unwrap()
    }

    fn assert_agrees(text: &str, time: f64) {
        let gpu = gpu();
        let formula = parse(text);
        let mut random = fastrand::Rng::with_seed(3);
        let points: Vec<_> = (0..64).map(|_| Vec4::from_array([0; 4].map(|_| 6.0 * random.f32() - 3.0))).collect();
        let wgsl = Wgsl::new(&formula);
        let kernel = gpu.kernel("Formula", &Shader::new("common/formula").code(HARNESS).code(&wgsl.code), "run");
        let mut encoder = Encoder::new(&gpu);
        let values = gpu.zeroed("values", 512);
        let constants: Vec<_> = wgsl.constants(time).chain([Vec4::ZERO]).collect();
        let buffers = [("points", &gpu.upload("points", &points)), ("values", &values)];
        encoder.dispatch_on(
            &kernel.unwrap(),
            bytemuck::cast_slice(&constants),
            &buffers,
            &crate::gpu::Bindings::new(),
            [1; 3],
        );
        let readback = encoder.read(&values, 512);
        encoder.submit();
        for (point, found) in points.iter().zip(readback.take::<Complex32>(&gpu).unwrap()) {
            let expected = formula.at(DVec3::from(point.truncate()), time);
            let error = (Complex64::new(found.re.into(), found.im.into()) - expected).norm();
            assert!(error < 5e-5 * (1.0 + expected.norm()), "{text} at {point}: {found}, not {expected}");
        }
    }

    #[test]
    fn every_function_agrees_with_the_cpu() {
        for name in function_names().filter(|name| *name != "besseli" && !name.starts_with("mie")) {
            let arity = Function::named(name).unwrap().1;
            for arguments in [["x/3.1", "y", "z"], ["x + i*y", "z - i*x/2", "y"]] {
                assert_agrees(&format!("{name}({})", arguments[..arity].join(", ")), 0.0);
            }
        }
    }

    #[test]
    fn operators_and_extremes_agree_with_the_cpu() {
        let operators = "-x^2 + y^-3/(2 + i*z) - (x < y) + 2*(x >= z) + 4*(y > 0) + 8*(z <= 1) + (x*0)^0.5";
        let extremes = "tanh(200*x) + sech(200*y) + exp(-1000*z^2) + if(x > 0, ln(x), 1) + exp(i*20*y)";
        [operators, extremes, "7"].into_iter().for_each(|text| assert_agrees(text, 0.0));
        assert_agrees("x*cos(1.1*t) + y*mod(t, 1)", 1e9 + 0.25);
    }

    /// Of functions with no poles or jumps, so that rounding is all that can differ.
    fn random_formula(random: &mut fastrand::Rng, depth: u32) -> String {
        if depth == 0 {
            let number = format!("{:.2}", 2.0 * random.f64());
            return random.choice(["x", "y", "z", "x", "y", "z", "t", "π", &number]).unwrap().to_owned();
        }
        let shapes = [
            "A + B",
            "A - B",
            "sin(A)*B",
            "A/(2 + cos(B))",
            "-tanh(A)^2",
            "exp(-(A)**2)",
            "sqrt(1 + abs(A))",
            "atan(A)",
            "ln(1 + hypot(A, B))",
            "min(A, B)",
            "max(A, -B)",
            "re((A + i)*exp(i*(B)))",
            "2^-sech(A)",
            "clamp(A, -1, 1)",
        ];
        let [a, b] = [depth - 1, random.u32(..depth)].map(|depth| random_formula(random, depth));
        random.choice(shapes).unwrap().replace('A', &a).replace('B', &b)
    }

    #[test]
    fn random_formulas_agree_with_the_cpu() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..12 {
            // Two to a shader, as its real and imaginary parts.
            let [real, imaginary] = [0; 2].map(|_| random_formula(&mut random, 4));
            assert_agrees(&format!("{real} + i*({imaginary})"), 3.0 * random.f64());
        }
    }

    #[test]
    fn bessel_functions_of_any_order_agree_with_the_cpu() {
        assert_agrees("besseli(round(x), 3*y) + besseli(abs(z) - 0.5, x)", 0.0);
        // The first term is e^-150 or less, which f32 does not hold.
        let high = "ln(besseli(1000, 660 + x))/100";
        assert_agrees(high, 0.0);
    }

    #[test]
    fn a_variable_is_worked_out_once_however_often_it_is_used() {
        let mut scope = Scope::spacetime();
        scope.define("v", parse("x"));
        for _ in 0..10 {
            scope.define("v", Formula::parse("sin(2*v) + v", &scope).unwrap());
        }
        let nested = Formula::parse("v", &scope).unwrap();
        assert!(nested.0.count() > 5000);
        let wgsl = Wgsl::new(&nested);
        assert_eq!((wgsl.code.matches("let ").count(), wgsl.constants(0.0).len()), (40, 10));
    }

    #[test]
    fn the_code_does_not_depend_on_the_numbers() {
        let code = |text| Wgsl::new(&parse(text)).code;
        assert_eq!(code("0*x^2 + sin(1*t)"), code("(3 + i)*x^0.5 + sin(0*t)"));
    }
}
