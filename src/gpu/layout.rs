//! Structs that Rust and WGSL share. The WGSL is generated, and the compiler checks the layout.

use glam::{IVec2, IVec4, Mat4, UVec2, UVec4, Vec2, Vec4};

pub trait WgslType {
    const ALIGN: usize;
    fn name() -> String;
    /// For a struct, its declaration.
    fn declaration() -> String {
        String::new()
    }
}

macro_rules! built_in {
    ($($rust:ty => $wgsl:literal, $align:literal;)*) => {$(
        impl WgslType for $rust {
            const ALIGN: usize = $align;
            fn name() -> String {
                $wgsl.to_owned()
            }
        }
    )*};
}

built_in! {
    f32 => "f32", 4;
    i32 => "i32", 4;
    u32 => "u32", 4;
    Vec2 => "vec2f", 8;
    IVec2 => "vec2i", 8;
    UVec2 => "vec2u", 8;
    Vec4 => "vec4f", 16;
    IVec4 => "vec4i", 16;
    UVec4 => "vec4u", 16;
    Mat4 => "mat4x4f", 16;
}

impl<T: WgslType, const N: usize> WgslType for [T; N] {
    const ALIGN: usize = T::ALIGN;
    fn name() -> String {
        format!("array<{}, {N}>", T::name())
    }
}

/// Declares a struct for both languages; `Shader::structure` adds it to a shader.
/// It fails to compile unless padding fields put every member where WGSL would.
macro_rules! gpu_struct {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name { $($(#[$field_meta])* pub $field: $type),* }

        impl $crate::gpu::layout::WgslType for $name {
            const ALIGN: usize = {
                let mut align = 4;
                $(if <$type>::ALIGN > align { align = <$type>::ALIGN; })*
                align
            };
            fn name() -> String {
                stringify!($name).to_owned()
            }
            fn declaration() -> String {
                let members = [$(format!("{}: {}", stringify!($field), <$type>::name())),*];
                format!("struct {} {{ {} }}", stringify!($name), members.join(", "))
            }
        }

        const _: () = {
            use $crate::gpu::layout::WgslType;
            $(assert!(
                std::mem::offset_of!($name, $field).is_multiple_of(<$type>::ALIGN),
                concat!("WGSL would pad before ", stringify!($field)),
            );)*
            assert!(size_of::<$name>().is_multiple_of($name::ALIGN), "WGSL would pad the end");
        };
    };
}

pub(crate) use gpu_struct;
