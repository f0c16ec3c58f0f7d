//! What every gallery scene and workload must satisfy. A new one is tested without any new code.

use crate::gpu::Limits;
use crate::ops::{Reader, Reading, Weight};
use crate::render::Renderer;
use crate::scene::{Scene, gallery};
use crate::simulation::Setup;
use crate::{gpu::Shader, lab};

/// Every shader that a run of this scene could compile.
pub fn shaders_of(setup: &Setup) -> Vec<Shader> {
    let plan = &setup.plan;
    let layers = || plan.views.iter().flat_map(|view| &view.panels).flat_map(|panel| &panel.layers);
    let formats = [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Bgra8UnormSrgb];
    let panels = plan.views.iter().flat_map(|view| &view.panels);
    let drawn = panels.flat_map(|panel| formats.into_iter().flat_map(|format| Renderer::shaders(panel, format)));
    let summed = plan
        .totals
        .iter()
        .flat_map(|total| &total.fields)
        .chain(&plan.fields)
        .chain(layers().map(|layer| &layer.field));
    let line = Reading::Line { from: Default::default(), to: Default::default(), count: 1 };
    let read = summed
        .map(|field| Reading::Summary(Weight::Plain).shader(field))
        .chain(plan.fields.iter().map(|field| line.shader(field)));
    plan.shaders.iter().cloned().chain(drawn).chain(read).chain([Reader::finishing_shader()]).collect()
}

#[test]
fn every_shader_is_valid_within_the_default_limits() {
    let workloads = lab::names().into_iter().filter_map(|name| lab::scene(name, true));
    let scenes = gallery::names().into_iter().map(Scene::open).chain(workloads);
    let setups = scenes.map(|scene| Setup::new(scene.unwrap(), &Limits::default()).unwrap());
    let shaders: std::collections::HashSet<Shader> = setups.flat_map(|setup| shaders_of(&setup)).collect();
    for shader in shaders {
        shader.validate().unwrap_or_else(|error| panic!("{error}"));
    }
}
