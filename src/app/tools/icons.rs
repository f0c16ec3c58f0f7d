//! The palette's icons, drawn on a square of 24 by 24 with y downward.

use std::f32::consts::{PI, TAU};

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use crate::scene::Icon;

pub struct Nib {
    pub painter: Painter,
    pub rect: Rect,
    pub color: Color32,
}

type Point = (f32, f32);

/// A curve whose parameter runs from 0 to 1.
fn curve(point: impl Fn(f32) -> Point) -> Vec<Point> {
    (0..=40).map(|n| point(n as f32 / 40.0)).collect()
}

/// Part of an ellipse; angles are in half turns, clockwise.
fn arc((x, y): Point, (wide, high): Point, [from, to]: [f32; 2]) -> Vec<Point> {
    curve(|along| (Vec2::angled(PI * (from + (to - from) * along)) * vec2(wide, high) + vec2(x, y)).into())
}

/// A graph across the icon, of a function from −1 to 1.
fn graph(height: impl Fn(f32) -> f32) -> Vec<Point> {
    curve(|along| (2.0 + 20.0 * along, height(2.0 * along - 1.0)))
}

impl Nib {
    fn place(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&(x, y)| self.rect.lerp_inside(vec2(x, y) / 24.0)).collect()
    }

    fn stroke(&self, width: f32) -> Stroke {
        Stroke::new(width * self.rect.width() / 24.0, self.color)
    }

    fn line(&self, points: &[Point]) {
        self.painter.add(Shape::line(self.place(points), self.stroke(1.5)));
    }

    fn bar(&self, points: &[Point]) {
        self.painter.add(Shape::line(self.place(points), self.stroke(2.8)));
    }

    /// A convex shape, tinted inside.
    fn body(&self, points: &[Point]) {
        self.painter.add(Shape::convex_polygon(self.place(points), self.color.gamma_multiply(0.22), self.stroke(1.5)));
    }

    fn solid(&self, points: &[Point]) {
        self.painter.add(Shape::convex_polygon(self.place(points), self.color, Stroke::NONE));
    }

    fn disc(&self, centre: Point, radius: f32) {
        self.body(&arc(centre, (radius, radius), [0.0, 2.0])[1..]);
    }

    fn dot(&self, centre: Point, radius: f32) {
        self.solid(&arc(centre, (radius, radius), [0.0, 2.0])[1..]);
    }

    fn arrow(&self, points: &[Point]) {
        let [before, tip] = [2, 1].map(|back| Vec2::from(points[points.len() - back]));
        let ahead = 2.6 * (tip - before).normalized();
        self.line(points);
        let base = tip - 0.7 * ahead;
        self.solid(&[tip + ahead, base - ahead.rot90(), base + ahead.rot90()].map(Into::into));
    }

    pub fn pointer(&self) {
        self.solid(&[(6.0, 3.0), (18.5, 14.5), (6.0, 19.5)]);
        self.bar(&[(11.5, 15.0), (14.5, 21.5)]);
    }

    pub fn ruler(&self) {
        self.body(&[(2.5, 16.0), (16.0, 2.5), (21.5, 8.0), (8.0, 21.5)]);
        [3.4, 6.75, 10.1]
            .into_iter()
            .for_each(|along| self.line(&[(2.5 + along, 16.0 - along), (5.0 + along, 18.5 - along)]));
    }

    pub fn icon(&self, icon: Icon) {
        const MIDDLE: Point = (12.0, 12.0);
        let bell = |x: f32, sharpness: f32| (-sharpness * x * x).exp();
        match icon {
            Icon::Box => self.body(&[(5.0, 4.0), (19.0, 4.0), (19.0, 20.0), (5.0, 20.0)]),
            Icon::Ball => self.disc(MIDDLE, 8.5),
            Icon::Cylinder => {
                let rim = |y, angles| arc((12.0, y), (6.0, 3.0), angles);
                self.body(&[rim(6.0, [1.0, 2.0]), rim(18.0, [0.0, 1.0])].concat());
                self.line(&rim(6.0, [0.0, 1.0]));
            }
            Icon::Lens => {
                let face = |side: f32| {
                    curve(|along| (12.0 + side * 17.0 * along * (1.0 - along), 12.0 + side * (19.0 * along - 9.5)))
                };
                self.body(&[&face(1.0)[1..], &face(-1.0)[1..]].concat());
            }
            Icon::Electrode => {
                [8.0, 16.0].into_iter().for_each(|y| self.bar(&[(3.0, y), (21.0, y)]));
                self.line(&[(12.0, 2.0), (12.0, 8.0)]);
                self.line(&[(12.0, 16.0), (12.0, 22.0)]);
            }
            Icon::Metal => self.dot(MIDDLE, 8.0),
            Icon::Wire => {
                self.disc(MIDDLE, 7.5);
                self.dot(MIDDLE, 2.3);
            }
            Icon::Coil => self.line(&curve(|along| {
                let angle = 3.5 * TAU * along;
                (4.5 + 15.0 * along - 2.6 * angle.sin(), 12.0 + 7.0 * angle.cos())
            })),
            Icon::Magnet => {
                self.body(&[(2.5, 8.0), (21.5, 8.0), (21.5, 16.0), (2.5, 16.0)]);
                self.solid(&[(12.0, 8.0), (21.5, 8.0), (21.5, 16.0), (12.0, 16.0)]);
            }
            Icon::Iron => {
                self.body(&[(5.0, 5.0), (19.0, 5.0), (19.0, 19.0), (5.0, 19.0)]);
                [-1.0, 1.0]
                    .into_iter()
                    .for_each(|side| self.line(&graph(|x| 12.0 + side * (6.0 - 4.0 * bell(x, 3.0)))));
            }
            Icon::Gauss => {
                self.line(&arc(MIDDLE, (6.0, 6.0), [0.0, 2.0]));
                for outward in (0..4).map(|quarter| Vec2::angled((quarter as f32 + 0.5) * 0.5 * PI)) {
                    self.arrow(&[3.0, 10.0].map(|radius| (Vec2::from(MIDDLE) + radius * outward).into()));
                }
            }
            Icon::Ampere | Icon::Faraday => {
                self.arrow(&arc(MIDDLE, (8.5, 8.5), [2.2, 0.45]));
                match icon {
                    Icon::Ampere => self.dot(MIDDLE, 2.6),
                    _ => self.line(&curve(|along| (7.5 + 9.0 * along, 12.0 - 2.6 * (TAU * along).sin()))),
                }
            }
            Icon::Voltmeter => {
                self.disc(MIDDLE, 9.0);
                self.line(&[(8.0, 8.0), (12.0, 17.0), (16.0, 8.0)]);
            }
            Icon::Force => {
                self.dot((6.5, 17.5), 3.2);
                self.arrow(&[(6.5, 17.5), (18.0, 6.0)]);
            }
            Icon::Prism => self.body(&[(12.0, 4.0), (21.0, 19.5), (3.0, 19.5)]),
            Icon::Polygon => self.body(&[(11.0, 3.5), (21.0, 9.0), (18.0, 20.0), (6.0, 19.0), (3.5, 10.0)]),
            Icon::Mirror => {
                self.bar(&[(18.0, 3.0), (18.0, 21.0)]);
                self.arrow(&[(4.0, 4.5), (15.5, 12.0), (6.0, 18.2)]);
            }
            Icon::Parabola => {
                self.bar(&curve(|along| (11.0 + 32.0 * along * (1.0 - along), 3.0 + 18.0 * along)));
                self.dot((8.0, 12.0), 1.9);
            }
            Icon::Slits => {
                [(2.0, 7.0), (10.0, 14.0), (17.0, 22.0)].into_iter().for_each(|(a, b)| self.bar(&[(8.0, a), (8.0, b)]));
                [7.0, 12.0].into_iter().for_each(|reach| self.line(&arc((8.0, 12.0), (reach, reach), [-0.24, 0.24])));
            }
            Icon::Region => self.line(&curve(|along| {
                (Vec2::angled(TAU * along) * (7.5 - 1.8 * (5.0 * TAU * along).sin()) + Vec2::from(MIDDLE)).into()
            })),
            Icon::Crystal => {
                (0..9).for_each(|n| self.dot((5.5 + 6.5 * (n % 3) as f32, 5.5 + 6.5 * (n / 3) as f32), 2.0))
            }
            Icon::Ripples => {
                self.dot(MIDDLE, 2.2);
                [5.8, 9.6].into_iter().for_each(|radius| self.line(&arc(MIDDLE, (radius, radius), [0.0, 2.0])));
            }
            Icon::Antenna => {
                self.bar(&[(12.0, 5.0), (12.0, 19.0)]);
                for (wide, middle) in [(5.5, 0.0), (5.5, 1.0), (10.0, 0.0), (10.0, 1.0)] {
                    self.line(&arc(MIDDLE, (wide, 11.0), [middle - 0.24, middle + 0.24]));
                }
            }
            Icon::PlaneWave => {
                [4.0, 8.5, 13.0].into_iter().for_each(|x| self.line(&[(x, 3.0), (x, 21.0)]));
                self.arrow(&[(13.0, 12.0), (19.5, 12.0)]);
            }
            Icon::Beam => {
                [-1.0, 1.0].into_iter().for_each(|side| self.line(&graph(|x| 12.0 + side * (7.0 * x).hypot(3.6))));
                self.arrow(&[(3.0, 12.0), (19.0, 12.0)]);
            }
            Icon::Pulse => self.line(&graph(|x| 12.5 - 9.0 * bell(x, 3.5) * (13.0 * x).cos())),
            Icon::Negative | Icon::Positive => {
                self.disc(MIDDLE, 7.5);
                self.line(&[(8.0, 12.0), (16.0, 12.0)]);
                if icon == Icon::Positive {
                    self.line(&[(12.0, 8.0), (12.0, 16.0)]);
                }
            }
            Icon::Stream => {
                for (x, y) in [(4.0, 5.5), (7.0, 12.0), (4.0, 18.5)] {
                    self.dot((x, y), 2.0);
                    self.arrow(&[(x, y), (x + 12.5, y)]);
                }
            }
            Icon::Splitter => {
                self.body(&[(5.0, 20.5), (3.5, 19.0), (17.0, 5.5), (18.5, 7.0)]);
                self.arrow(&[(1.5, 13.0), (19.5, 13.0)]);
                self.arrow(&[(11.0, 13.0), (11.0, 4.0)]);
            }
            Icon::Polarizer => {
                self.disc(MIDDLE, 9.0);
                [(7.5, 7.5), (12.0, 9.0), (16.5, 7.5)]
                    .into_iter()
                    .for_each(|(x, half)| self.line(&[(x, 12.0 - half), (x, 12.0 + half)]));
            }
            Icon::WavePlate => {
                self.body(&[(2.5, 3.0), (7.0, 3.0), (7.0, 21.0), (2.5, 21.0)]);
                self.arrow(&arc((15.5, 12.0), (5.5, 7.0), [1.2, -0.45]));
            }
            Icon::Lamp => {
                self.dot(MIDDLE, 4.2);
                for way in (0..8).map(|ray| Vec2::angled(TAU * ray as f32 / 8.0)) {
                    self.line(&[6.8, 10.2].map(|reach| (Vec2::from(MIDDLE) + reach * way).into()));
                }
            }
            Icon::Guide => {
                [8.5, 15.5].into_iter().for_each(|y| self.line(&[(2.0, y), (22.0, y)]));
                self.line(&curve(|along| (6.0 + 11.0 * bell(2.0 * along - 1.0, 6.0), 2.0 + 20.0 * along)));
            }
            Icon::Spectrum => {
                self.line(&[(2.0, 20.5), (22.0, 20.5)]);
                [(5.5, 13.0), (10.0, 4.0), (14.5, 10.0), (19.0, 15.5)]
                    .into_iter()
                    .for_each(|(x, y)| self.bar(&[(x, y), (x, 20.0)]));
            }
            Icon::Lobes => {
                self.body(&arc((15.0, 12.0), (7.0, 4.5), [0.0, 2.0])[1..]);
                [7.0, 17.0].into_iter().for_each(|y| self.body(&arc((6.0, y), (2.2, 4.0), [0.0, 2.0])[1..]));
            }
            Icon::Screen => {
                self.bar(&[(19.5, 2.5), (19.5, 21.5)]);
                let fringes = |x: f32| (2.5 * PI * x).cos().powi(2) * bell(x, 2.0);
                self.line(&curve(|along| (16.0 - 12.0 * fringes(2.0 * along - 1.0), 2.5 + 19.0 * along)));
            }
            Icon::Bump => {
                self.dot(MIDDLE, 4.0);
                [7.0, 10.0].into_iter().for_each(|radius| self.painter.extend([self.haze(radius)]));
            }
            Icon::Well => self.line(&graph(|x| 20.0 - 16.0 * x * x)),
            Icon::Step => self.line(&[(2.0, 18.0), (12.0, 18.0), (12.0, 7.0), (22.0, 7.0)]),
            Icon::Lattice => self.line(&graph(|x| 12.0 + 6.0 * (3.0 * PI * x).cos())),
            Icon::Funnel => self.line(&graph(|x| 2.5 + 1.9 / x.hypot(0.1))),
            Icon::Hits => {
                self.bar(&[(6.0, 2.5), (6.0, 21.5)]);
                let hits =
                    [(12.0, 4.0), (18.0, 5.0), (11.0, 11.0), (15.5, 13.0), (20.0, 11.5), (13.0, 20.0), (18.5, 19.0)];
                hits.into_iter().for_each(|hit| self.dot(hit, 1.4));
            }
            Icon::Soliton => self.line(&graph(|x| 19.0 - 15.0 / (5.0 * x).cosh())),
            Icon::Dip => self.line(&graph(|x| 5.0 + 14.0 / (4.0 * x).cosh().powi(2))),
            Icon::Anticlockwise | Icon::Clockwise => {
                self.dot(MIDDLE, 2.0);
                self.arrow(&arc(MIDDLE, (8.0, 8.0), if icon == Icon::Clockwise { [-0.2, 1.45] } else { [1.2, -0.45] }));
            }
            Icon::Pair => {
                [5.5, 18.5].into_iter().for_each(|y| self.disc((8.0, y), 3.2));
                self.arrow(&[(6.0, 12.0), (19.0, 12.0)]);
            }
            Icon::Ring => {
                self.bar(&arc((10.0, 12.0), (4.5, 9.0), [0.0, 2.0]));
                self.arrow(&[(10.0, 12.0), (20.0, 12.0)]);
            }
            Icon::Swirls => {
                [(6.0, 7.0), (17.0, 5.5), (10.5, 18.0), (19.0, 15.0)].into_iter().for_each(|at| self.disc(at, 2.8))
            }
            Icon::Probe => {
                self.line(&arc(MIDDLE, (6.0, 6.0), [0.0, 2.0]));
                for arm in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
                    self.line(&[3.0, 10.0].map(|reach| (Vec2::from(MIDDLE) + reach * arm).into()));
                }
            }
            Icon::LineProbe => {
                self.line(&graph(|x| 14.0 - 10.0 * bell(x, 6.0)));
                self.line(&[(4.0, 19.0), (20.0, 19.0)]);
                [4.0, 20.0].into_iter().for_each(|x| self.dot((x, 19.0), 2.2));
            }
            Icon::Brush => {
                self.body(&[(9.5, 12.0), (19.5, 2.8), (21.2, 4.5), (12.5, 15.0)]);
                self.solid(&[(2.5, 21.5), (5.0, 15.5), (8.0, 14.0), (10.3, 16.5), (8.5, 20.0)]);
            }
            Icon::Label => {
                self.bar(&[(5.0, 5.5), (19.0, 5.5)]);
                self.bar(&[(12.0, 5.5), (12.0, 20.0)]);
            }
            Icon::Arrow => self.arrow(&[(4.0, 20.0), (18.0, 6.0)]),
            Icon::Dimension => {
                [2.5, 21.5].into_iter().for_each(|x| self.line(&[(x, 6.0), (x, 18.0)]));
                [6.0, 18.0].into_iter().for_each(|x| self.arrow(&[MIDDLE, (x, 12.0)]));
            }
            Icon::Pen => {
                self.solid(&[(6.0, 13.5), (17.0, 2.5), (21.5, 7.0), (10.5, 18.0)]);
                self.body(&[(3.5, 20.5), (5.8, 14.5), (9.5, 18.2)]);
            }
            Icon::Spray => {
                self.body(&[(12.0, 9.0), (20.0, 9.0), (20.0, 21.0), (12.0, 21.0)]);
                self.bar(&[(16.0, 4.0), (16.0, 9.0)]);
                [(11.0, 5.0), (7.5, 3.0), (7.5, 7.0), (3.5, 2.0), (3.5, 5.5), (3.5, 9.0)]
                    .into_iter()
                    .for_each(|at| self.dot(at, 1.1));
            }
            Icon::Knife => {
                self.body(&[(2.5, 21.0), (12.0, 9.5), (15.5, 13.0), (9.5, 19.0)]);
                self.bar(&[(13.5, 11.0), (21.0, 3.0)]);
            }
            Icon::Eraser => {
                self.body(&[(3.0, 15.0), (14.0, 4.0), (21.0, 11.0), (12.0, 20.0), (8.0, 20.0)]);
                self.line(&[(8.0, 10.0), (15.0, 17.0)]);
                self.line(&[(12.0, 20.0), (21.0, 20.0)]);
            }
        }
    }

    fn haze(&self, radius: f32) -> Shape {
        Shape::circle_filled(self.rect.center(), radius * self.rect.width() / 24.0, self.color.gamma_multiply(0.25))
    }
}
