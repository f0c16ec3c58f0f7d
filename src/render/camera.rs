//! The orbit camera of 3D views. It looks at the box's centre, with z upward.

use glam::{DMat4, DVec2, DVec3};

const FIELD_OF_VIEW: f64 = 0.42;

#[derive(Clone, Copy)]
pub struct Camera {
    /// Half the box's sides.
    pub half: DVec3,
    /// Degrees round z from the −y side, and above the xy plane.
    pub angles: DVec2,
    /// The angles at which the box should just fill the picture. Turning from there keeps the distance.
    pub home: DVec2,
    pub magnification: f64,
    /// Moves the picture, in halves of its width and height.
    pub shift: DVec2,
    /// Width over height.
    pub aspect: f64,
}

pub fn corners(half: DVec3) -> impl Iterator<Item = DVec3> + Clone {
    (0..8).map(move |corner| half * DVec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 })))
}

/// The unit vectors to the right, upward and toward the camera.
fn frame(angles: DVec2) -> [DVec3; 3] {
    let (around, up) =
        (DVec2::from_angle(angles.x.to_radians()), DVec2::from_angle(angles.y.clamp(-90.0, 90.0).to_radians()));
    let (right, toward) = (around.extend(0.0), (-around.perp() * up.x).extend(up.y));
    [right, toward.cross(right), toward]
}

impl Camera {
    fn distance(&self) -> f64 {
        let ([right, up, toward], slope) = (frame(self.home), (0.5 * FIELD_OF_VIEW).tan());
        let needed = |corner: DVec3| {
            corner.dot(toward) + (corner.dot(right).abs() / self.aspect).max(corner.dot(up).abs()) / slope
        };
        corners(self.half).map(needed).fold(1.5 * self.half.length(), f64::max)
    }

    pub fn eye(&self) -> DVec3 {
        frame(self.angles)[2] * self.distance()
    }

    /// From the scene's coordinates to clip space.
    pub fn matrix(&self) -> DMat4 {
        // In units of the box's radius, so that f32 serves a box of any size.
        let (radius, [right, up, toward]) = (self.half.length(), frame(self.angles));
        let distance = self.distance() / radius;
        let turn = DMat4::from_mat3(glam::DMat3::from_cols(right, up, toward).transpose() / radius);
        let lens =
            glam::dcamera::rh::proj::directx::perspective(FIELD_OF_VIEW, self.aspect, distance - 1.2, distance + 1.2);
        let crop = DMat4::from_translation(self.shift.extend(0.0))
            * DMat4::from_scale(DVec2::splat(self.magnification).extend(1.0));
        crop * lens * DMat4::from_translation(-distance * DVec3::Z) * turn
    }
}
