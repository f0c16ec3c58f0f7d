//! The paraxial Gaussian beam, as sheets and lasers launch it.

use num_complex::Complex64;

#[derive(Clone, Copy)]
pub struct GaussianBeam {
    pub waist: f64,
    /// How far ahead of the launch the waist lies.
    pub focus: f64,
}

impl GaussianBeam {
    /// z/z_R: how many Rayleigh lengths past its waist it is, `ahead` of the launch.
    pub fn rayleigh_lengths(self, k: f64, ahead: f64) -> f64 {
        2.0 * (ahead - self.focus) / (k * self.waist * self.waist)
    }

    pub fn radius_at_launch(self, k: f64) -> f64 {
        self.waist * self.rayleigh_lengths(k, 0.0).hypot(1.0)
    }

    /// A and B of the envelope A exp(B r²), with n axes `across` the beam: A = q^(−n/2), B = −1/w²q, q = 1 + i z/z_R.
    pub fn envelope(self, k: f64, ahead: f64, across: usize) -> [Complex64; 2] {
        let q = Complex64::new(1.0, self.rayleigh_lengths(k, ahead));
        [q.sqrt().powi(-(across as i32)), -(self.waist * self.waist * q).inv()]
    }

    /// The share of the field at the focus that is lost if the launch ends `room` to one side of the axis.
    pub fn clipped_share(self, k: f64, room: f64) -> f64 {
        0.5 * libm::erfc(room.max(0.0) / self.radius_at_launch(k))
    }

    /// The field that reaches the focus over what the paraxial formula promises, by the angular spectrum method.
    /// `admitted` gives the share that the launch lets in of a plane wave, from the cosine of its angle.
    pub fn share_at_focus(self, k: f64, across: usize, admitted: impl Fn(f64) -> f64) -> f64 {
        const WAVES: u32 = 400;
        let mut reached = Complex64::ZERO;
        let mut promised = 0.0;
        for q in (0..WAVES).map(|n| (f64::from(n) + 0.5) / f64::from(WAVES) * 8.0 / self.waist) {
            let strength = (-0.25 * (q * self.waist).powi(2)).exp() * q.powi(across as i32 - 1);
            promised += strength;
            if q < k {
                let along = (k * k - q * q).sqrt();
                let lag = (along - k + 0.5 * q * q / k) * self.focus;
                reached += Complex64::from_polar(strength * admitted(along / k), lag);
            }
        }
        reached.norm() / promised
    }
}
