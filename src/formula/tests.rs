use super::*;

fn parse(text: &str) -> Result<Formula, String> {
    let mut scope = Scope::spacetime();
    scope.define("k", 3.0.into());
    Formula::parse(text, &scope)
}

fn at_three(text: &str) -> Complex64 {
    parse(text).unwrap().at(DVec3::new(3.0, 0.0, 0.0), 0.0)
}

#[test]
fn formulas_read_as_on_a_blackboard() {
    for (text, expected) in [
        ("-x^2", -9.0),
        ("2^3^2", 512.0),
        ("2**-1", 0.5),
        ("besseli(1, x)", 3.953_370_217_402_609),
        ("besseli(-2, -x)", 2.245_212_440_929_951),
        ("besseli(1/2, x)", (2.0 / (3.0 * PI)).sqrt() * 3f64.sinh()),
        ("besseli(-1/2, x)", (2.0 / (3.0 * PI)).sqrt() * 3f64.cosh()),
        ("besseli(0, 0) + besseli(3, 0)", 1.0),
        ("1e−3", 1e-3),
        ("2.5E–2 + 1e‑1", 0.125),
        ("2¹⁰ - 1024 + 3×10⁻³", 3e-3),
        ("x²", 9.0),
        ("exp(-x^2)", (-9f64).exp()),
        ("1e-3*k", 3e-3),
        ("8/4/2 − 1 - 1", -1.0),
        ("–x – 1", -4.0),
        ("2*π", 2.0 * PI),
        ("(-2)^3", -8.0),
        ("tanh(1000) + sech(1000)", 1.0),
        ("1/cosh(1000)^2", 0.0),
        ("if(x > 2, 1, 1/0)", 1.0),
        ("mod(-1, k)", 2.0),
        ("re(exp(i*pi))", -1.0),
    ] {
        assert!((at_three(text) - expected).norm() < 1e-14, "{text} gave {}", at_three(text));
    }
    assert_eq!(at_three("sqrt(-4)"), Complex64::new(0.0, 2.0));
}

#[test]
fn a_chain_of_comparisons_holds_where_every_link_does() {
    let values = |text: &str| [-2.0, 0.0, 1.0, 2.0].map(|x| parse(text).unwrap().at(DVec3::X * x, 0.0).re);
    assert_eq!(values("5*(-1 < x < 1)"), [0.0, 5.0, 0.0, 0.0]);
    assert_eq!(values("1 ≥ x > -1"), [0.0, 1.0, 1.0, 0.0]);
    assert_eq!(values("-3 < x <= x^2 < 4"), [0.0, 1.0, 1.0, 0.0]);
    assert_eq!(values("if(0 < x < 2, 7, 1)"), [1.0, 1.0, 7.0, 1.0]);
    assert_eq!(values("(-1 < x) < 1"), [1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn mistakes_are_quoted_with_the_right_spelling() {
    for (text, expected) in [
        ("2x", "\"2*x\""),
        ("1,5", "\"1.5\""),
        ("K", "unknown name \"K\"; did you mean \"k\"?"),
        ("sqr(2)", "did you mean \"sqrt\""),
        ("(1 + 2", "\")\" is missing"),
        ("2*sin x", "write sin(x)"),
        ("sech^2(x)", "sech(x)^2 for its square"),
        ("|x|^2", "write abs(x)"),
        ("e^{-x}", "round brackets"),
        ("x == 1", "the comparisons are"),
        ("wibble(2)", "expected one of: sin"),
        ("10 000", "only a space between them"),
        ("min(1)", "takes 2 arguments"),
        ("10%", "fractions: 0.1 for 10%"),
        ("k*2.5 % + 1", "0.025 for 2.5%"),
        ("x % 2", "mod(a, b)"),
        ("1e - 3", "a power of ten"),
        ("1e^−3", "a power of ten"),
        ("1.5d-3", "a power of ten"),
        ("1,000", "if it marks thousands"),
        ("1.000,5", "a separator in a number"),
        ("1_000", "a separator in a number"),
        ("1/2pi", "under the line"),
        ("x > 0 and y > 0", "multiply two conditions"),
        ("x > 0 || y > 0", "max(x > 0, y > 0)"),
        ("=2*k", "no = in front"),
        ("besseli(2000, x)", "the order of besseli"),
        ("besseli(-1.5, x)", "the order of besseli"),
        ("", "empty"),
    ] {
        let message = parse(text).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn runaway_formulas_are_refused() {
    let chains = "(0 < ".repeat(60) + "x" + &" < 1)".repeat(60);
    for text in [chains, "(".repeat(3000), "-".repeat(3000), "x+".repeat(1500) + "x", "1".repeat(5000)] {
        assert!(parse(&text).is_err());
    }
    let mut scope = Scope::spacetime();
    scope.define("a", parse("x").unwrap());
    let doubling = (0..30).try_for_each(|_| Formula::parse("a*a", &scope).map(|square| scope.define("a", square)));
    assert!(doubling.unwrap_err().contains("parts"));
}

#[test]
fn no_text_panics() {
    let pieces = ["1", ".", "e", "x", "π", "(", ")", ",", "^", "*", "-", "−", " ", "sin(", "if(", "²", "<", "é", "\0"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let text: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        accepted += usize::from(parse(&text).map(|formula| formula.at(DVec3::ONE, 1.0)).is_ok());
    }
    assert!(accepted > 500);
}
