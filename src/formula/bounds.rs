//! What a formula can come to anywhere in a box, and how finely it varies there, by interval arithmetic.
//! Unlike sampling at points, this cannot miss a thin feature.

use std::f64::consts::{FRAC_PI_2, LN_10, PI};

use glam::DVec3;
use num_complex::Complex64;

use super::functions::Function::{self, *};
use super::{Formula, Interval, Node};

/// A function that changes by less than this has levelled off, however fast its argument runs.
const SATURATED: f64 = 1e-9;
const JUMP: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub re: Interval,
    pub im: Interval,
    /// The box's size in units of the formula's finest feature; infinite if it may hold a jump, a kink or a pole.
    pub variation: f64,
}

impl Bounds {
    /// For complex arguments of the rarer functions.
    const UNKNOWN: Self = Self { re: Interval::ALL, im: Interval::ALL, variation: 0.5 };

    fn real(re: Interval, variation: f64) -> Self {
        Self { re, im: Interval::ZERO, variation }
    }

    fn point(value: Complex64) -> Self {
        Self { re: Interval::new(value.re, value.re), im: Interval::new(value.im, value.im), variation: 0.0 }
    }

    pub fn is_real(&self) -> bool {
        self.im == Interval::ZERO
    }

    pub fn is_point(&self) -> bool {
        self.re.is_point() && self.im.is_point()
    }

    pub fn modulus(&self) -> Interval {
        if self.is_real() { self.re.abs() } else { (self.re.powi(2) + self.im.powi(2)).map(f64::sqrt) }
    }

    fn varying(self, variation: f64) -> Self {
        Self { variation: self.variation.max(variation), ..self }
    }

    fn times(self, other: Self) -> Self {
        let variation = self.variation.max(other.variation);
        if self.is_real() && other.is_real() {
            return Self::real(self.re * other.re, variation);
        }
        Self { re: self.re * other.re - self.im * other.im, im: self.re * other.im + self.im * other.re, variation }
    }

    fn recip(self) -> Self {
        let variation = self.modulus().log_ratio();
        if self.is_real() {
            return Self::real(self.re.recip(), variation);
        }
        let scale = self.modulus().powi(-2);
        Self { re: self.re * scale, im: -self.im * scale, variation }
    }

    fn exp(self) -> Self {
        let modulus = self.re.map(f64::exp);
        let variation = if modulus.high < SATURATED { 0.0 } else { self.re.width().max(self.im.width()) };
        if self.is_real() {
            return Self::real(modulus, variation);
        }
        Self { re: modulus * self.im.cos(), im: modulus * self.im.sin(), variation }
    }

    fn power(self, exponent: Self) -> Self {
        let n = exponent.re.low;
        let is_whole = exponent.is_point() && exponent.is_real() && n.fract() == 0.0 && n.abs() < 1e9;
        match (is_whole, self.is_real()) {
            (true, true) => {
                let power = self.re.powi(n as i32);
                let variation = match n {
                    ..0.0 => -0.5 * n * self.re.log_ratio(),
                    0.0..=4.0 => 0.0,
                    _ if power.width() < SATURATED => 0.0,
                    _ => 0.25 * n * self.re.width() / self.re.abs().high,
                };
                Self::real(power, variation)
            }
            (true, false) if (1.0..=8.0).contains(&n) => (1..n as i32).fold(self, |power, _| power.times(self)),
            (false, true) if self.re.low >= 0.0 => exponent.times(Self::real(self.re.map(f64::ln), 0.0)).exp(),
            // Rounding or a wide box may take a base below zero.
            (false, true) => Self::UNKNOWN.varying(if self.re.high > 0.0 { JUMP } else { 0.0 }),
            _ => Self::UNKNOWN,
        }
    }
}

/// A condition that `always` holds, `never` does, or may jump.
fn truth(always: bool, never: bool) -> Bounds {
    let re = Interval { low: always.into(), high: (!never).into() };
    Bounds::real(re, JUMP)
}

fn kink(a: Interval, b: Interval) -> f64 {
    if a.high <= b.low || b.high <= a.low { 0.0 } else { JUMP }
}

/// A function's bounds. Its variation counts what the function adds, and may leave out that of its arguments.
fn apply(function: Function, [z, w, v]: [Bounds; 3]) -> Bounds {
    let (x, y) = (z.re, w.re);
    let smooth = |re: Interval| Bounds::real(re, if re.width() < SATURATED { 0.0 } else { x.width() });
    let stepped = |re: Interval| Bounds::real(re, JUMP);
    let within = |low: f64, high: f64| x.low >= low && x.high <= high;
    match function {
        Add => Bounds { re: x + y, im: z.im + w.im, variation: 0.0 },
        Subtract => Bounds { re: x - y, im: z.im - w.im, variation: 0.0 },
        Multiply => z.times(w),
        Divide => z.times(w.recip()),
        Power => z.power(w),
        Negate => Bounds { re: -x, im: -z.im, variation: 0.0 },
        Less => truth(x.high < y.low, x.low >= y.high),
        LessOrEqual => truth(x.high <= y.low, x.low > y.high),
        Greater => truth(x.low > y.high, x.high <= y.low),
        GreaterOrEqual => truth(x.low >= y.high, x.high < y.low),
        Step => truth(x.low >= 0.0, x.high < 0.0),
        Sign => stepped(x.map(|end| if end == 0.0 { 0.0 } else { end.signum() })),
        Floor => stepped(x.map(f64::floor)),
        Ceil => stepped(x.map(f64::ceil)),
        Round => stepped(x.map(f64::round)),
        Exp => z.exp(),
        Abs => Bounds::real(z.modulus(), if z.is_real() { kink(x, Interval::ZERO) } else { 0.0 }),
        Re => Bounds::real(x, 0.0),
        Im => Bounds::real(z.im, 0.0),
        Conj => Bounds { im: -z.im, ..z },
        Arg => angle(z.im, x),
        Atan2 => angle(x, y),
        Hypot => Bounds::real((z.modulus().powi(2) + w.modulus().powi(2)).map(f64::sqrt), 0.0),
        Min => Bounds::real(x.min(y), kink(x, y)),
        Max => Bounds::real(x.max(y), kink(x, y)),
        Clamp => Bounds::real(x.max(y).min(v.re), kink(x, y).max(kink(x.max(y), v.re))),
        Mod if y == Interval::ZERO => stepped(Interval::ALL),
        Mod => match (x * y.abs().recip()).map(f64::floor) {
            turns if turns.is_point() => Bounds::real(x - turns * y.abs(), 0.0),
            _ => stepped(Interval { low: 0.0, high: y.abs().high }),
        },
        If => Bounds { re: y.hull(v.re), im: w.im.hull(v.im), variation: JUMP },
        BesselI
            if z.is_point() && z.is_real() && w.is_real() && (x.low.fract() == 0.0 || x.low > 0.0 && y.low >= 0.0) =>
        {
            let at = |argument: f64| BesselI.apply(|n| [x.low, argument][n].into()).re;
            let ends = y.map(at);
            Bounds::real(if y.contains(0.0) { ends.hull(Interval::new(at(0.0), at(0.0))) } else { ends }, y.width())
        }
        _ if !z.is_real() => Bounds::UNKNOWN,
        Sin => smooth(x.sin()).varying(x.width()),
        Cos => smooth(x.cos()).varying(x.width()),
        Tan if (x + Interval::point(FRAC_PI_2)).map(|end| (end / PI).floor()).is_point() => {
            Bounds::real(x.map(f64::tan), x.width().max(x.cos().log_ratio()))
        }
        Tan => stepped(Interval::ALL),
        Asin if within(-1.0, 1.0) => smooth(x.map(f64::asin)),
        Acos if within(-1.0, 1.0) => smooth(x.map(f64::acos)),
        Atanh if within(-1.0, 1.0) => smooth(x.map(f64::atanh)),
        Acosh if within(1.0, f64::INFINITY) => smooth(x.map(f64::acosh)),
        Atan => Bounds::real(x.map(f64::atan), x.map(f64::asinh).width()),
        Asinh => Bounds::real(x.map(f64::asinh), x.map(f64::asinh).width()),
        Sinh => smooth(x.map(f64::sinh)),
        Cosh => smooth(x.abs().map(f64::cosh)),
        Tanh => smooth(x.map(f64::tanh)),
        Sech => smooth(x.abs().map(|end| end.cosh().recip())),
        Ln if x.low >= 0.0 => Bounds::real(x.map(f64::ln), x.log_ratio()),
        Log10 if x.low >= 0.0 => Bounds::real(x.map(|end| end.ln() / LN_10), x.log_ratio()),
        Sqrt => {
            let [re, im] = [x, -x].map(|part| part.max(Interval::ZERO).map(f64::sqrt));
            Bounds { re, im, variation: 0.5 * x.log_ratio() }
        }
        _ => Bounds::UNKNOWN,
    }
}

/// atan2, which jumps across the negative x axis.
fn angle(y: Interval, x: Interval) -> Bounds {
    if y.contains(0.0) && x.low <= 0.0 {
        let variation = if y.is_point() && x.high < 0.0 { 0.0 } else { JUMP };
        return Bounds::real(Interval { low: -PI, high: PI }, variation);
    }
    let corners = y.map(|y| y.atan2(x.low)).hull(y.map(|y| y.atan2(x.high)));
    Bounds::real(corners, corners.width())
}

/// Bounds, with the call that varies most finely. One call may be `forced` to one side of its jump or kink.
fn bounds<'a>(node: &'a Node, inputs: &[Interval; 4], forced: Option<(&Node, bool)>) -> (Bounds, &'a Node) {
    let (function, arguments) = match node {
        Node::Constant(value) => return (Bounds::point(*value), node),
        Node::Input(slot) => return (Bounds::real(inputs[*slot], 0.0), node),
        Node::Name(_) | Node::Unit(_) => return (Bounds::UNKNOWN, node),
        Node::Call(function, arguments) => (*function, arguments),
    };
    let mut known = [(Bounds::point(Complex64::ZERO), node); 3];
    for (index, argument) in arguments.iter().enumerate() {
        known[index] = bounds(argument, inputs, forced);
        let condition = known[0].0.re;
        if function == If && (condition == Interval::ZERO || !condition.contains(0.0)) {
            return bounds(&arguments[if condition == Interval::ZERO { 2 } else { 1 }], inputs, forced);
        }
    }
    let values = known.map(|(bounds, _)| bounds);
    let side = forced.filter(|(call, _)| std::ptr::eq(*call, node)).map(|(_, side)| side);
    let own = match function {
        Abs if side.is_some() => Bounds::real(values[0].re.abs(), 0.0),
        Min | Max if side.is_some() => Bounds { variation: 0.0, ..values[usize::from(side == Some(true))] },
        _ if side.is_some() => Bounds::point(f64::from(side == Some(true)).into()),
        _ if values.iter().all(Bounds::is_point) => {
            Bounds::point(function.apply(|n| Complex64::new(values[n].re.low, values[n].im.low)))
        }
        // A factor times itself cannot be negative.
        Multiply if values[0].is_real() && values[0] == values[1] && arguments[0] == arguments[1] => {
            Bounds::real(values[0].re.powi(2), 0.0)
        }
        _ => apply(function, values.map(|bounds| Bounds { variation: 0.0, ..bounds })),
    };
    if own.is_point() || (matches!(function, Exp | Tanh | Sech) && own.is_real() && own.re.width() < SATURATED) {
        return (Bounds { variation: 0.0, ..own }, node);
    }
    let (inner, finest) = known.into_iter().fold(known[0], |a, b| if b.0.variation > a.0.variation { b } else { a });
    (own.varying(inner.variation), if inner.variation > own.variation { finest } else { node })
}

/// Whether it takes a quotient, a root or a logarithm of something that varies.
fn is_pole(node: &Node) -> bool {
    let Node::Call(function, arguments) = node else { return false };
    let is_constant = |argument: &Node| matches!(argument, Node::Constant(_));
    let is_natural = |power: &Node| matches!(power, Node::Constant(n) if n.re >= 0.0 && n.re.fract() == 0.0);
    match function {
        Divide => !is_constant(&arguments[1]),
        Power => !is_constant(&arguments[0]) && !is_natural(&arguments[1]),
        Sqrt | Ln | Log10 | Tan | Atan | Asinh => true,
        _ => false,
    }
}

impl Formula {
    /// Whether its variation may be the logarithm of a distance to a pole, and so crowd into one part of a box.
    pub fn has_poles(&self) -> bool {
        self.0.any(&is_pole)
    }

    /// Over a box of x, y, z and t.
    pub fn bounds(&self, inputs: [Interval; 4]) -> Bounds {
        bounds(&self.0, &inputs, None).0
    }

    /// The condition that the formula is above zero.
    pub fn is_positive(&self) -> Self {
        Self(Node::call(Greater, [self.0.clone(), Node::Constant(Complex64::ZERO)]))
    }

    /// If it is smooth in a box but for one jump or kink: a smooth function of position that is zero there.
    pub fn sole_switch(&self, inputs: [Interval; 4]) -> Option<impl Fn(DVec3) -> f64> {
        let rough = |node| Some(bounds(node, &inputs, None)).filter(|(bounds, _)| bounds.variation == JUMP);
        let mut call = rough(&self.0)?.1;
        while let Some((_, inner)) = call.children().iter().find_map(rough) {
            call = inner;
        }
        let is_switch =
            matches!(call, Node::Call(Less | LessOrEqual | Greater | GreaterOrEqual | Step | Abs | Min | Max, _));
        let is_smooth = |node, forced| bounds(node, &inputs, forced).0.variation <= 1.0;
        let is_sole = is_switch
            && call.children().iter().all(|argument| is_smooth(argument, None))
            && [false, true].into_iter().all(|side| is_smooth(&self.0, Some((call, side))));
        is_sole.then_some(move |point: DVec3| switch(call, [point.x, point.y, point.z, inputs[3].low]))
    }

    /// A vector across the jump or the finest feature in a box. It is zero if the direction cannot be told.
    pub fn feature_normal(&self, inputs: [Interval; 4]) -> DVec3 {
        let mut finest = bounds(&self.0, &inputs, None).1;
        // A condition on a condition has no slope of its own.
        for _ in 0..4 {
            let normal = slope_of_switch(finest, &inputs);
            let mut inner = finest.children().iter().map(|child| bounds(child, &inputs, None));
            match inner.find(|(bounds, _)| bounds.variation > 1.0) {
                Some((_, node)) if normal == DVec3::ZERO => finest = node,
                _ => return normal,
            }
        }
        DVec3::ZERO
    }
}

/// What decides a call: its argument, or the difference between its two.
fn switch(call: &Node, at: [f64; 4]) -> f64 {
    match (call, call.children()) {
        (Node::Call(Divide, _), [_, divisor]) => divisor.evaluate(&at).re,
        (_, [first, second, ..]) => (first.evaluate(&at) - second.evaluate(&at)).re,
        (_, arguments) => arguments.first().map_or(0.0, |argument| argument.evaluate(&at).re),
    }
}

fn slope_of_switch(call: &Node, inputs: &[Interval; 4]) -> DVec3 {
    // Off the middle, where a symmetric feature has no slope.
    let shares = [0.513, 0.479, 0.507, 0.5];
    let point: [f64; 4] = std::array::from_fn(|axis| inputs[axis].low + shares[axis] * inputs[axis].width());
    let slope = |axis: usize| {
        let nudge = 1e-4 * inputs[axis].width();
        let mut moved = point;
        moved[axis] += nudge;
        if nudge > 0.0 { (switch(call, moved) - switch(call, point)) / nudge } else { 0.0 }
    };
    DVec3::from_array([0, 1, 2].map(slope)).normalize_or_zero()
}

#[cfg(test)]
mod tests {
    use super::super::Scope;
    use super::super::functions::function_names;
    use super::*;

    fn random_formula(random: &mut fastrand::Rng, depth: u32) -> String {
        if depth == 0 {
            return random.choice(["x", "y", "t", "2", "0.3", "(-1.5)", "i"]).unwrap().to_owned();
        }
        let operator = random.choice(["+", "-", "*", "/", "^", "<", ">="]).unwrap();
        let names: Vec<_> = function_names().collect();
        let name = names[random.usize(..names.len())];
        let is_call = random.bool();
        let count = if is_call { Function::named(name).unwrap().1 } else { 2 };
        let arguments: Vec<_> = (0..count).map(|_| random.u32(..depth)).collect();
        let arguments: Vec<_> = arguments.into_iter().map(|depth| random_formula(random, depth)).collect();
        if is_call { format!("{name}({})", arguments.join(",")) } else { format!("({})", arguments.join(operator)) }
    }

    #[test]
    fn bounds_hold_every_finite_value() {
        let mut random = fastrand::Rng::with_seed(7);
        let mut tight = 0;
        for _ in 0..4000 {
            let text = random_formula(&mut random, 3);
            let Ok(formula) = Formula::parse(&text, &Scope::spacetime()) else { continue };
            let inputs = [(); 4].map(|()| {
                let low = 6.0 * random.f64() - 3.0;
                Interval::new(low, low + 4.0 * random.f64().powi(3))
            });
            let Bounds { re, im, .. } = formula.bounds(inputs);
            tight += usize::from(re.width().is_finite());
            for _ in 0..8 {
                let value = formula.evaluate(&inputs.map(|range| range.low + random.f64() * range.width()));
                let slack = Interval::new(-1e-9, 1e-9) * Interval::point(1.0 + value.norm());
                let holds = (re + slack).contains(value.re) && (im + slack).contains(value.im);
                assert!(holds || !value.is_finite(), "{text} is {value} in {inputs:?}, outside {re:?}, {im:?}");
            }
        }
        assert!(tight > 3000, "{tight}");
    }
}
