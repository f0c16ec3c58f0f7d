//! VTK's XML formats, for ParaView and VisIt. Each field is an image of its own, since each has its own staggering.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::meter::ByteCounter;
use super::vtk_index::Index;
use crate::error::Result;
use crate::files;
use crate::ops::Lattice;
use crate::snapshot::Snapshot;
use crate::solvers::{Array, Arrays, Clock, Contents, Data};

pub const INDEX: &str = "state.pvd";
pub const FOLDER: &str = "vtk";

const PVD_HEAD: &str = "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
const PVD_TAIL: &str = "</Collection>\n</VTKFile>\n";

/// A field or a species.
struct Part {
    name: String,
    /// A species has none.
    lattice: Option<Lattice>,
    /// For VisIt.
    list: Index,
}

impl Part {
    fn file_name(&self, step: u64) -> String {
        format!("{}_{step:08}.{}", self.name, if self.lattice.is_some() { "vti" } else { "vtp" })
    }
}

/// The step in a part's file name, or in a line that ends with one.
fn step_in(line: &str) -> Option<u64> {
    line.rsplit_once(".vt")?.0.rsplit_once('_')?.1.parse().ok()
}

/// The files of a run so far, and the indexes that give their times.
pub struct Series {
    pub contents: Contents,
    /// Where the parts' files go.
    folder: PathBuf,
    parts: Vec<Part>,
    collection: Index,
    /// The step from which it goes on, if the indexes have that already.
    listed: Option<u64>,
}

impl Series {
    pub fn new(folder: &Path, contents: &Contents) -> Self {
        let inner = folder.join(FOLDER);
        let meshes = contents.meshes.iter().map(|mesh| (mesh.name.to_owned(), Some(mesh.lattice.clone())));
        // The suffix keeps a species apart from a field of the same name.
        let species = contents.particles.iter().map(|particles| (format!("{}_particles", particles.name), None));
        let part =
            |(name, lattice)| Part { list: Index::new(inner.join(format!("{name}.visit")), "", ""), name, lattice };
        let parts = meshes.chain(species).map(part).collect();
        let collection = Index::new(folder.join(INDEX), PVD_HEAD, PVD_TAIL);
        Self { contents: contents.clone(), folder: inner, parts, collection, listed: None }
    }

    /// Keeps what the folder's indexes have up to this step.
    pub fn go_on(&mut self, step: u64) {
        self.parts.iter_mut().for_each(|part| _ = part.list.go_on(step, step_in));
        self.listed = self.collection.go_on(step, step_in).then_some(step);
    }

    /// The files that a state will have.
    pub fn paths(&self, step: u64) -> impl Iterator<Item = PathBuf> {
        self.parts.iter().map(move |part| self.folder.join(part.file_name(step)))
    }

    /// The indexes are written last, so they name only whole files even if the run is cut short.
    pub fn add(&mut self, snapshot: &Snapshot, counter: &ByteCounter<'_>) -> Result<()> {
        let &Snapshot { ref arrays, clock, .. } = snapshot;
        for (Part { name, lattice, .. }, path) in self.parts.iter().zip(self.paths(clock.step)) {
            files::write(&path, |file| match lattice {
                Some(lattice) => image(counter.count(file), name, array(arrays, name)?, lattice, clock),
                None => points(counter.count(file), name.strip_suffix("particles").unwrap_or(name), arrays, clock),
            })?;
        }
        let is_new = self.listed != Some(clock.step);
        let mut entries = String::new();
        for (number, part) in self.parts.iter_mut().enumerate() {
            let file = part.file_name(clock.step);
            let place = format!(r#"timestep="{:?}" part="{number}" name="{}""#, clock.time(), part.name);
            entries += &format!("<DataSet {place} file=\"{FOLDER}/{file}\"/>\n");
            part.list.add(&if is_new { file + "\n" } else { String::new() })?;
        }
        self.collection.add(if is_new { &entries } else { "" })
    }
}

fn array<'a>(arrays: &'a Arrays, name: &str) -> io::Result<&'a Array> {
    arrays.0.get(name).ok_or_else(|| io::Error::other(format!("the state has no array \"{name}\"")))
}

fn image(file: impl Write, name: &str, values: &Array, lattice: &Lattice, clock: Clock) -> io::Result<()> {
    let [origin, spacing] = [lattice.origin, lattice.spacing].map(|v| format!("{:?} {:?} {:?}", v.x, v.y, v.z));
    let extent = lattice.counts.to_array().map(|count| format!("0 {}", count - 1)).join(" ");
    let mut blocks = Blocks::default();
    let values = blocks.array(name, &values.data, 1);
    let geometry = format!(r#" WholeExtent="{extent}" Origin="{origin}" Spacing="{spacing}""#);
    let piece = format!("<Piece Extent=\"{extent}\">\n<PointData Scalars=\"{name}\">{values}</PointData>\n</Piece>");
    blocks.write(file, "ImageData", &geometry, clock, &piece)
}

fn points(file: impl Write, prefix: &str, arrays: &Arrays, clock: Clock) -> io::Result<()> {
    let [position, momentum, id] = ["position", "momentum", "id"].map(|part| array(arrays, &format!("{prefix}{part}")));
    let Array { shape, data: Data::F64(positions) } = position? else {
        return Err(io::Error::other("the particles' positions are of an unknown type"));
    };
    let (count, axes) = (shape[0], shape[1]);
    let in_space = positions.chunks(axes).map(|point| [0, 1, 2].map(|axis| point.get(axis).copied().unwrap_or(0.0)));
    let mut blocks = Blocks::default();
    let momentum = blocks.array("momentum", &momentum?.data, 3);
    let id = blocks.array("id", &id?.data, 1);
    let position = blocks.computed("position", "Float64", 3, in_space);
    // Each point is a cell as well, or ParaView would not draw it.
    let cells = blocks.computed("connectivity", "Int32", 1, 0..count as i32);
    let ends = blocks.computed("offsets", "Int32", 1, 1..count as i32 + 1);
    let piece = format!(
        r#"<Piece NumberOfPoints="{count}" NumberOfVerts="{count}">
<PointData Vectors="momentum">{momentum}{id}</PointData>
<Points>{position}</Points>
<Verts>{cells}{ends}</Verts>
</Piece>"#
    );
    blocks.write(file, "PolyData", "", clock, &piece)
}

/// ParaView reads the first of these, and VisIt the others.
fn time(clock: Clock) -> String {
    let time = format!("{:?}", clock.time());
    let entries =
        [("TimeValue", "Float64", &time), ("TIME", "Float64", &time), ("CYCLE", "Int64", &clock.step.to_string())];
    let tags = entries.map(|(name, kind, value)| {
        format!(r#"<DataArray type="{kind}" Name="{name}" NumberOfTuples="1" format="ascii">{value}</DataArray>"#)
    });
    format!("<FieldData>\n{}\n</FieldData>", tags.join("\n"))
}

type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// The arrays that follow the XML as raw bytes, each after its length.
#[derive(Default)]
struct Blocks<'a>(Vec<(usize, Fill<'a>)>);

impl<'a> Blocks<'a> {
    /// Returns the tag that refers to the array. A complex one has two components.
    fn array(&mut self, name: &str, data: &'a Data, components: usize) -> String {
        let (kind, components) = match data {
            Data::F32(_) => ("Float32", components),
            Data::F64(_) => ("Float64", components),
            Data::C32(_) => ("Float32", 2 * components),
            Data::I32(_) => ("Int32", components),
            Data::I64(_) => ("Int64", components),
            Data::U32(_) => ("UInt32", components),
        };
        self.add(name, kind, components, data.bytes().len(), Box::new(|file| file.write_all(data.bytes())))
    }

    fn computed<T: bytemuck::Pod>(
        &mut self,
        name: &str,
        kind: &str,
        components: usize,
        mut values: impl ExactSizeIterator<Item = T> + 'a,
    ) -> String {
        let bytes = values.len() * size_of::<T>();
        let fill = move |file: &mut dyn Write| values.try_for_each(|value| file.write_all(bytemuck::bytes_of(&value)));
        self.add(name, kind, components, bytes, Box::new(fill))
    }

    fn add(&mut self, name: &str, kind: &str, components: usize, bytes: usize, fill: Fill<'a>) -> String {
        let offset: usize = self.0.iter().map(|(bytes, _)| size_of::<u64>() + bytes).sum();
        self.0.push((bytes, fill));
        format!(
            r#"<DataArray type="{kind}" Name="{name}" NumberOfComponents="{components}" format="appended" offset="{offset}"/>"#
        )
    }

    fn write(self, file: impl Write, kind: &str, attributes: &str, clock: Clock, piece: &str) -> io::Result<()> {
        let mut file = io::BufWriter::with_capacity(1 << 20, file);
        writeln!(file, "<?xml version=\"1.0\"?>")?;
        writeln!(file, r#"<VTKFile type="{kind}" version="1.0" byte_order="LittleEndian" header_type="UInt64">"#)?;
        write!(file, "<{kind}{attributes}>\n{}\n{piece}\n</{kind}>\n<AppendedData encoding=\"raw\">\n_", time(clock))?;
        for (bytes, fill) in self.0 {
            file.write_all(&(bytes as u64).to_le_bytes())?;
            fill(&mut file)?;
        }
        writeln!(file, "\n</AppendedData>\n</VTKFile>")?;
        file.flush()
    }
}
