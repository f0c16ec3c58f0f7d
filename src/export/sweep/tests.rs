use super::values::USUAL_COUNT;
use super::*;

fn values(assignment: &str) -> Vec<String> {
    Sweep::parse(assignment).unwrap().values.iter().map(spelt).collect()
}

#[test]
fn lists_and_ranges_read_as_typed() {
    assert_eq!(values("gap=2, 3.5,pi/2"), ["2", "3.5", "pi/2"]);
    assert_eq!(values("grid.cells=[8,8],[16,16]"), ["[8,8]", "[16,16]"]);
    assert_eq!(values("nlse.scheme=cd2,2shoc"), ["cd2", "2shoc"]);
    assert_eq!(values("k=-0.1..0.3:5"), ["-0.1", "0.0", "0.1", "0.2", "0.3"]);
    assert_eq!(values("k=-1,1e-3"), ["-1", "1e-3"]);
    assert_eq!(values("k=1..3").len(), USUAL_COUNT);
}

#[test]
fn a_sweep_that_could_be_misread_is_refused() {
    let long = format!("k={}1", "1,".repeat(MOST_VALUES));
    for (assignment, expected) in [
        ("k=1:5:0.5", "gap=2..4:9"),
        ("k=1..2:0.1", "not a range"),
        ("k=2-6", "gap=2..4:9"),
        ("k", "expected"),
        ("k=1..2:1", "2 to"),
        (&long, "most"),
    ] {
        let message = Sweep::parse(assignment).err().unwrap().to_string();
        assert!(message.contains(expected), "{assignment}: {message}");
    }
}
