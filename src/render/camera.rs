//! The orbit camera of 3D views. It looks at the box's centre, with z upward.

use glam::{DMat3, DMat4, DVec2, DVec3};

use crate::scene::Cuboid;
use crate::scene::shape::bounding_box;

/// From the box's centre, in its radii.
const DISTANCE: f64 = 4.5;

#[derive(Clone, Copy)]
pub struct Camera {
    /// Half the box's sides.
    pub half: DVec3,
    /// Degrees round z from the −y side, and above the xy plane.
    pub angles: DVec2,
    /// The angles at which the box should just fill the picture. Turning from there keeps the scale.
    pub home: DVec2,
    pub magnification: f64,
    /// Moves the picture, in halves of its width and height.
    pub shift: DVec2,
    /// Width over height.
    pub aspect: f64,
}

/// The unit vectors to the right, upward and toward the camera.
fn frame(angles: DVec2) -> [DVec3; 3] {
    let around = DVec2::from_angle(angles.x.to_radians());
    let up = DVec2::from_angle(angles.y.clamp(-90.0, 90.0).to_radians());
    let right = around.extend(0.0);
    let toward = (-around.perp() * up.x).extend(up.y);
    [right, toward.cross(right), toward]
}

impl Camera {
    pub fn eye(&self) -> DVec3 {
        frame(self.angles)[2] * DISTANCE * self.half.length()
    }

    fn lens(&self, angles: DVec2) -> DMat4 {
        // In units of the box's radius, so that f32 serves a box of any size.
        let [right, up, toward] = frame(angles);
        let turn = DMat4::from_mat3(DMat3::from_cols(right, up, toward).transpose() / self.half.length());
        let lens = glam::dcamera::rh::proj::directx::perspective(1.0, self.aspect, DISTANCE - 1.2, DISTANCE + 1.2);
        lens * DMat4::from_translation(-DISTANCE * DVec3::Z) * turn
    }

    /// The corners of what the box covers, seen from home.
    fn outline(&self) -> [DVec2; 2] {
        let lens = self.lens(self.home);
        let at_home = Cuboid::centred(self.half).corners().map(|corner| lens.project_point3(corner).truncate());
        bounding_box(&at_home.collect::<Vec<_>>())
    }

    /// The width over the height of a box's picture from these angles.
    pub fn proportions(half: DVec3, home: DVec2) -> f64 {
        let [low, high] =
            Self { half, angles: home, home, magnification: 1.0, shift: DVec2::ZERO, aspect: 1.0 }.outline();
        (high.x - low.x) / (high.y - low.y)
    }

    /// From the scene's coordinates to clip space.
    pub fn matrix(&self) -> DMat4 {
        let [low, high] = self.outline();
        let scale = 2.0 * self.magnification / (high - low).max_element();
        let shift = self.shift - scale * low.midpoint(high);
        DMat4::from_translation(shift.extend(0.0))
            * DMat4::from_scale(DVec2::splat(scale).extend(1.0))
            * self.lens(self.angles)
    }
}
