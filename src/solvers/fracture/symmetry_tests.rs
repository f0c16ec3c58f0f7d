//! Random bundles break alike when they are mirrored, transposed, or shifted along a periodic axis.

use npyz::WriterBuilder;

use crate::testing::{gpu, numbers, relative_error, state};
use crate::{Scene, Simulation};

const BREAKS: u64 = 40;

type Site = [usize; 2];

#[derive(Clone, Debug)]
struct Bundle {
    cells: [usize; 2],
    periodic: [bool; 2],
    /// The keys of `[fracture]` besides the thresholds.
    keys: String,
    thresholds: Vec<f32>,
    /// The fibre in the middle of a tough disc.
    disc: Site,
}

impl Bundle {
    fn random(random: &mut fastrand::Rng, periodic: [bool; 2]) -> Self {
        let cells = [0; 2].map(|_| 16 << random.usize(..2));
        let softness = 10f64.powf(4.0 * random.f64() - 2.0);
        Self {
            cells,
            periodic,
            keys: format!("softness = {softness}, preload = 0.15, precondition = {}", random.bool()),
            thresholds: (0..cells[0] * cells[1]).map(|_| 0.1 + random.f32()).collect(),
            disc: cells.map(|count| random.usize(..count)),
        }
    }

    fn index(&self, [x, y]: Site) -> usize {
        y * self.cells[0] + x
    }

    fn site(&self, index: usize) -> Site {
        [index % self.cells[0], index / self.cells[0]]
    }

    /// The order of the breaks, their stresses, and the forces after them.
    fn run(&self) -> [Vec<f64>; 3] {
        let folder = tempfile::tempdir().unwrap();
        let file = std::fs::File::create(folder.path().join("sample.npy")).unwrap();
        let shape = [self.cells[1] as u64, self.cells[0] as u64];
        let mut writer = npyz::WriteOptions::new().default_dtype().shape(&shape).writer(file).begin_nd().unwrap();
        writer.extend(self.thresholds.iter().copied()).and_then(|()| writer.finish()).unwrap();
        let edges = self.periodic.map(|is_periodic| if is_periodic { "periodic" } else { "open" });
        let center = [0, 1].map(|axis| self.disc[axis] as f64 + 0.5 - 0.5 * self.cells[axis] as f64);
        let text = format!(
            "format = 1\nsolver = 'fracture'
            grid = {{ cells = {:?}, boundary = {edges:?} }}
            fracture = {{ thresholds = 'sample.npy', {} }}
            patch = [{{ shape = 'ball', center = {center:?}, radius = 4.3, toughness = 3 }}]",
            self.cells, self.keys
        );
        let scene = Scene::parse(folder.path().join("bundle.toml").to_str().unwrap(), &text).unwrap();
        let mut simulation = Simulation::new(&gpu(), scene).unwrap();
        simulation.advance(BREAKS).unwrap();
        let arrays = state(&mut simulation);
        ["break_order", "break_stress", "force"].map(|name| numbers(&arrays, name))
    }

    /// Requires the same breaks of `image`, once each fibre has been moved into it by `map`.
    fn assert_alike(&self, mut image: Self, map: impl Fn(Site) -> Site) {
        let places: Vec<usize> = (0..self.thresholds.len()).map(|index| image.index(map(self.site(index)))).collect();
        places.iter().zip(&self.thresholds).for_each(|(&place, &threshold)| image.thresholds[place] = threshold);
        image.disc = map(self.disc);
        let [order, stresses, forces] = self.run();
        let [image_order, image_stresses, image_forces] = image.run();
        let about = format!("{:?}, {:?}, {}, {:?}", self.cells, self.periodic, self.keys, self.disc);
        assert_eq!(order.len() as u64, BREAKS);
        assert_eq!(
            order.iter().map(|&fibre| places[fibre as usize] as f64).collect::<Vec<_>>(),
            image_order,
            "{about}"
        );
        let moved_back: Vec<f64> = places.iter().map(|&place| image_forces[place]).collect();
        assert!(
            relative_error(&image_stresses, &stresses) < 1e-4 && relative_error(&moved_back, &forces) < 1e-3,
            "{about}"
        );
    }
}

const EDGES: [[bool; 2]; 4] = [[false, false], [true, false], [false, true], [true, true]];

#[test]
fn a_mirrored_bundle_breaks_alike() {
    let mut random = fastrand::Rng::with_seed(1);
    for periodic in EDGES {
        let bundle = Bundle::random(&mut random, periodic);
        let axis = random.usize(..2);
        bundle.assert_alike(bundle.clone(), |mut site| {
            site[axis] = bundle.cells[axis] - 1 - site[axis];
            site
        });
    }
}

#[test]
fn a_transposed_bundle_breaks_alike() {
    let mut random = fastrand::Rng::with_seed(2);
    for periodic in EDGES {
        let bundle = Bundle::random(&mut random, periodic);
        let swap = |[x, y]: Site| [y, x];
        let image = Bundle { cells: swap(bundle.cells), periodic: [periodic[1], periodic[0]], ..bundle.clone() };
        bundle.assert_alike(image, swap);
    }
}

#[test]
fn a_bundle_shifted_along_a_periodic_axis_breaks_alike() {
    let mut random = fastrand::Rng::with_seed(3);
    for periodic in &EDGES[1..] {
        let bundle = Bundle::random(&mut random, *periodic);
        // The disc ends up across the seam.
        let shift = [0, 1]
            .map(|axis| if periodic[axis] { bundle.cells[axis] + random.usize(..3) - bundle.disc[axis] } else { 0 });
        bundle.assert_alike(bundle.clone(), |site| [0, 1].map(|axis| (site[axis] + shift[axis]) % bundle.cells[axis]));
    }
}
