//! Checks shaders with no GPU, and hands them to `scripts/check-shaders` for other systems' compilers.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;

use naga::back::{hlsl, msl, pipeline_constants};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, Binding, BuiltIn, Module, ShaderStage, TypeInner};

use super::Shader;
use crate::error::Result;

fn collection() -> Option<PathBuf> {
    std::env::var_os("SHADER_DIR").map(PathBuf::from)
}

/// Leaves a copy of a shader in the folder that `SHADER_DIR` names, if it is set.
pub fn collect(name: &str, source: &str) {
    let Some(folder) = collection() else { return };
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(source);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(format!("{}.{hash:016x}.wgsl", name.replace('/', "-"))), source).unwrap();
}

impl Shader {
    /// Checks that the shader is valid, within WebGPU's default limits and features, and can be put into the languages
    /// of Metal and DirectX.
    pub fn validate(&self) -> Result<()> {
        let source = self.source()?;
        let module = self.parse(&source)?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        let info = info.map_err(|error| self.error(error.emit_to_string(&source)))?;
        assert!(fits_default_limits(&module, &info), "{}", self.name());
        assert!(!hides_workgroup_count(&module), "{}: make num_workgroups an argument of its own", self.name());
        let metal = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, translated) =
            msl::write_string(&module, &info, &metal, &Default::default()).map_err(|error| self.error(error))?;
        for name in translated.entry_point_names {
            name.map_err(|error| self.error(error))?;
        }
        let translated =
            hlsl::Writer::new(String::new(), &Default::default(), &Default::default()).write(&module, &info, None);
        let names = translated.map_err(|error| self.error(error))?.entry_point_names;
        names.into_iter().try_for_each(|name| name.map(drop).map_err(|error| self.error(error)))
    }
}

fn fits_default_limits(module: &Module, info: &ModuleInfo) -> bool {
    let limits = wgpu::Limits::default();
    let globals = || module.global_variables.iter();
    let storage = globals().filter(|(_, global)| matches!(global.space, AddressSpace::Storage { .. }));
    storage.count() as u32 <= limits.max_storage_buffers_per_shader_stage
        && module.entry_points.iter().enumerate().all(|(index, entry)| {
            let used = globals().filter(|(handle, _)| !info.get_entry_point(index)[*handle].is_empty());
            let shared = used.filter(|(_, global)| global.space == AddressSpace::WorkGroup);
            let bytes: u32 = shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx())).sum();
            bytes <= limits.max_compute_workgroup_storage_size
                && entry.workgroup_size.iter().product::<u32>() <= limits.max_compute_invocations_per_workgroup
        })
}

/// In a struct that is passed on to a function, DirectX would get the workgroup's id in its place.
fn hides_workgroup_count(module: &Module) -> bool {
    let count = Some(Binding::BuiltIn(BuiltIn::NumWorkGroups));
    module.types.iter().any(|(_, ty)| match &ty.inner {
        TypeInner::Struct { members, .. } => members.iter().any(|member| member.binding == count),
        _ => false,
    })
}

/// One entry point as wgpu's DirectX 12 backend translates it: its name there, and the text.
fn to_hlsl(module: &Module, info: &ModuleInfo, entry: &naga::EntryPoint, model: hlsl::ShaderModel) -> (String, String) {
    let options = hlsl::Options {
        shader_model: model,
        special_constants_binding: Some(hlsl::BindTarget { space: 7, ..Default::default() }),
        zero_initialize_workgroup_memory: entry.stage != ShaderStage::Compute,
        ..Default::default()
    };
    let chosen = Some((entry.stage, entry.name.as_str()));
    let (module, info) = pipeline_constants::process_overrides(module, info, chosen, &Default::default()).unwrap();
    let pipeline = hlsl::PipelineOptions { entry_point: Some((entry.stage, entry.name.clone())) };
    let mut text = String::new();
    let mut reflection = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
    (reflection.entry_point_names.remove(0).unwrap(), text)
}

/// Writes `SHADER.ENTRY.PROFILE.hlsl` beside each collected shader.
#[test]
#[ignore = "a step of scripts/check-shaders"]
fn translate_the_collection() {
    let paths = collection().unwrap().read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().unwrap() == "wgsl").collect::<Vec<_>>() {
        let module = naga::front::wgsl::parse_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
        for entry in &module.entry_points {
            for model in [hlsl::ShaderModel::V5_1, hlsl::ShaderModel::V6_0] {
                let (name, text) = to_hlsl(&module, &info, entry, model);
                let profile = format!("{}_{}", hlsl::shader_stage_to_hlsl_str(entry.stage), model.to_str());
                std::fs::write(path.with_extension(format!("{name}.{profile}.hlsl")), text).unwrap();
            }
        }
    }
}
