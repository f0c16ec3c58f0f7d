//! NumPy's `.npz`: a zip archive of `.npy` arrays, here uncompressed.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::mem::ManuallyDrop;
use std::path::Path;

use npyz::{AutoSerialize, DType, Deserialize, NpyFile, Order, Serialize, WriteOptions, WriterBuilder};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{Error, Result};
use crate::solvers::{Array, Arrays, Data};

pub fn write(file: impl Write + Seek, texts: &[(&str, String)], arrays: &[&Arrays]) -> io::Result<()> {
    // Dropped after a failure, it would try to write again and complain on standard error.
    let mut zip = ManuallyDrop::new(ZipWriter::new(file));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored).large_file(true);
    for (name, text) in texts {
        zip.start_file(format!("{name}.npy"), options)?;
        let dtype = format!("<U{}", text.chars().count().max(1)).parse().map_err(io::Error::other)?;
        write_npy(&mut *zip, DType::Plain(dtype), &[], [text.as_str()])?;
    }
    for (name, Array { shape, data }) in arrays.iter().flat_map(|arrays| &arrays.0) {
        zip.start_file(format!("{name}.npy"), options)?;
        match data {
            Data::F32(values) => write_numbers(&mut *zip, shape, values),
            Data::F64(values) => write_numbers(&mut *zip, shape, values),
            Data::C32(values) => write_numbers(&mut *zip, shape, values),
            Data::I32(values) => write_numbers(&mut *zip, shape, values),
            Data::I64(values) => write_numbers(&mut *zip, shape, values),
            Data::U32(values) => write_numbers(&mut *zip, shape, values),
        }?;
    }
    ManuallyDrop::into_inner(zip).finish()?;
    Ok(())
}

fn write_numbers<T: AutoSerialize>(out: impl Write, shape: &[usize], values: &[T]) -> io::Result<()> {
    write_npy(out, T::default_dtype(), shape, values)
}

fn write_npy<'a, T: Serialize + ?Sized + 'a>(
    out: impl Write,
    dtype: DType,
    shape: &[usize],
    values: impl IntoIterator<Item = &'a T>,
) -> io::Result<()> {
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    let mut out = BufWriter::with_capacity(1 << 20, out);
    let mut writer = WriteOptions::<T>::new().dtype(dtype).shape(&shape).writer(&mut out).begin_nd()?;
    values.into_iter().try_for_each(|value| writer.push(value))?;
    writer.finish()?;
    out.flush()
}

pub struct Reader {
    zip: ZipArchive<File>,
    /// The arrays together cannot be longer than the file, whatever their headers claim.
    bytes_left: u64,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error: io::Error| Error::input(format!("cannot be read: {error}"));
        let file = File::open(path).map_err(unreadable)?;
        let bytes = file.metadata().map_err(unreadable)?.len();
        let mut zip = ZipArchive::new(file)
            .map_err(|error| Error::input(format!("is cut short, or is not a snapshot ({error})")))?;
        if zip.by_index_raw(0).is_ok_and(|entry| entry.compression() != zip::CompressionMethod::Stored) {
            return Err(Error::input("is compressed, and a snapshot is not; save it with numpy.savez"));
        }
        Ok(Self { zip, bytes_left: bytes })
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        self.entry(name, |npy| Ok(npy.into_vec::<String>()?.concat()))
    }

    pub fn arrays(&mut self, wanted: impl Fn(&str) -> bool) -> Result<Arrays> {
        let names = self.zip.file_names().filter_map(|name| Some(name.ok()?.strip_suffix(".npy")?.to_owned()));
        let names: Vec<String> = names.filter(|name| wanted(name)).collect();
        let arrays = names.into_iter().map(|name| Ok((name.clone(), self.entry(&name, |npy| read_array(npy))?)));
        arrays.collect::<Result<_>>().map(Arrays)
    }

    fn entry<T>(&mut self, name: &str, read: impl FnOnce(NpyFile<&mut dyn Read>) -> io::Result<T>) -> Result<T> {
        let attempt = || {
            let mut entry = BufReader::new(self.zip.by_name(&format!("{name}.npy"))?);
            let npy = NpyFile::new(&mut entry as &mut dyn Read)?;
            let element = npy.dtype().num_bytes().unwrap_or(usize::MAX) as u64;
            let bytes = npy.shape().iter().fold(element, |bytes, &length| bytes.saturating_mul(length));
            let left = self.bytes_left.checked_sub(bytes);
            self.bytes_left = left.ok_or_else(|| io::Error::other("it claims to be larger than the file"))?;
            let value = read(npy)?;
            // The checksum is tested only on reaching the end.
            io::copy(&mut entry, &mut io::sink()).map(|_| value)
        };
        attempt().map_err(|error| Error::at(name, format!("this part of the snapshot cannot be read: {error}")))
    }
}

fn read_array(npy: NpyFile<&mut dyn Read>) -> io::Result<Array> {
    fn values<T: Deserialize>(npy: NpyFile<&mut dyn Read>) -> io::Result<Vec<T>> {
        npy.into_vec()
    }
    let shape: Vec<usize> = npy.shape().iter().map(|&length| length as usize).collect();
    if npy.order() == Order::Fortran && shape.len() > 1 {
        return Err(io::Error::other("it is in Fortran order; save it through numpy.ascontiguousarray"));
    }
    let data = match npy.dtype().descr().trim_matches(['\'', '<', '>']) {
        "f4" => Data::F32(values(npy)?),
        "f8" => Data::F64(values(npy)?),
        "c8" => Data::C32(values(npy)?),
        "i4" => Data::I32(values(npy)?),
        "i8" => Data::I64(values(npy)?),
        "u4" => Data::U32(values(npy)?),
        other => return Err(io::Error::other(format!("snapshots hold no arrays of type {other}"))),
    };
    Ok(Array { shape, data })
}
