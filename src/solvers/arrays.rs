//! A solver's state as named arrays, in the layout that a snapshot stores.

use std::collections::BTreeMap;

use num_complex::Complex32;

use crate::error::{Error, Result};
use crate::formula::COORDINATES;
use crate::ops::Lattice;

pub trait Element: Sized {
    const NAME: &str;
    fn wrap(values: Vec<Self>) -> Data;
    fn unwrap(data: &Data) -> Option<&[Self]>;
}

macro_rules! elements {
    ($($variant:ident($type:ty) = $name:literal),*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Data { $($variant(Vec<$type>)),* }

        impl Data {
            fn type_name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $name),* }
            }

            pub fn bytes(&self) -> &[u8] {
                match self { $(Self::$variant(values) => bytemuck::cast_slice(values)),* }
            }
        }

        $(impl Element for $type {
            const NAME: &str = $name;
            fn wrap(values: Vec<Self>) -> Data {
                Data::$variant(values)
            }
            fn unwrap(data: &Data) -> Option<&[Self]> {
                if let Data::$variant(values) = data { Some(values) } else { None }
            }
        })*
    };
}

elements!(
    F32(f32) = "float32",
    F64(f64) = "float64",
    C32(Complex32) = "complex64",
    I32(i32) = "int32",
    I64(i64) = "int64",
    U32(u32) = "uint32"
);

/// The last index runs fastest. A scalar has an empty shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub shape: Vec<usize>,
    pub data: Data,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrays(pub BTreeMap<String, Array>);

impl Arrays {
    pub fn bytes(&self) -> u64 {
        let width = |data: &Data| if matches!(data, Data::F32(_) | Data::I32(_) | Data::U32(_)) { 4 } else { 8 };
        self.0.values().map(|array| width(&array.data) * array.shape.iter().product::<usize>() as u64).sum()
    }

    pub fn insert<T: Element>(&mut self, name: impl Into<String>, shape: &[usize], values: Vec<T>) {
        self.0.insert(name.into(), Array { shape: shape.to_vec(), data: T::wrap(values) });
    }

    /// Stores a field as `[z, y, x]` less the unused axes, with its coordinates as `NAME_x` and so on.
    pub fn insert_field<T: Element>(&mut self, name: &str, lattice: &Lattice, values: Vec<T>) {
        self.insert(name, &field_shape(lattice), values);
        for (axis, letter) in COORDINATES.iter().enumerate().take(lattice.axes) {
            let count = lattice.counts[axis] as usize;
            let positions = (0..count).map(|n| lattice.origin[axis] + n as f64 * lattice.spacing[axis]).collect();
            self.insert::<f64>(format!("{name}_{letter}"), &[count], positions);
        }
    }

    /// An array that must be there, with this type and shape.
    pub fn get<T: Element>(&self, name: &str, shape: &[usize]) -> Result<&[T]> {
        let array = self.0.get(name).ok_or_else(|| Error::at(name, "this array is missing from the snapshot"))?;
        T::unwrap(&array.data).filter(|_| array.shape == shape).ok_or_else(|| {
            let found = format!("{} of shape {:?}", array.data.type_name(), array.shape);
            Error::at(name, format!("the scene needs {} of shape {shape:?}; the snapshot has {found}", T::NAME))
        })
    }

    pub fn field<T: Element>(&self, name: &str, lattice: &Lattice) -> Result<&[T]> {
        self.get(name, &field_shape(lattice))
    }

    /// One whose values must all be finite.
    pub fn finite(&self, name: &str, shape: &[usize]) -> Result<&[f32]> {
        let values = Some(self.get::<f32>(name, shape)?).filter(|values| values.iter().all(|value| value.is_finite()));
        values.ok_or_else(|| damaged(name, "holds a value that is not finite"))
    }

    /// The length of an array's first axis, if it is there.
    pub fn rows(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.shape.first().copied()
    }
}

pub fn damaged(name: impl std::fmt::Display, fault: &str) -> Error {
    Error::at(name.to_string(), format!("{fault}; the snapshot is damaged"))
}

pub fn field_shape(lattice: &Lattice) -> Vec<usize> {
    (0..lattice.axes).rev().map(|axis| lattice.counts[axis] as usize).collect()
}

/// Says that nothing from `length` on is needed any more. The memory goes back once there is enough of it.
pub fn shed<T>(values: &mut Vec<T>, length: usize) {
    const WORTH_FREEING: usize = 16 << 20;
    values.truncate(length);
    if (values.capacity() - values.len()) * size_of::<T>() >= WORTH_FREEING {
        values.shrink_to_fit();
    }
}
