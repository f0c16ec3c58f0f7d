//! The value of a variable that an exercise hides.

use base64::prelude::{BASE64_STANDARD, Engine};

const SEAL: &str = "sealed:";
/// It keeps a value from a glance, and no more.
const MASK: u64 = 0x9e37_79b9_7f4a_7c15;

pub fn unseal(text: &str) -> Option<f64> {
    let bytes = BASE64_STANDARD.decode(text.strip_prefix(SEAL)?).ok()?;
    Some(f64::from_bits(u64::from_le_bytes(bytes.try_into().ok()?).rotate_right(29) ^ MASK))
        .filter(|value| value.is_finite())
}

pub fn seal(value: f64) -> String {
    SEAL.to_owned() + &BASE64_STANDARD.encode((value.to_bits() ^ MASK).rotate_left(29).to_le_bytes())
}
