use crate::app::entries;
use crate::gallery_tests::shaders_of;
use crate::gpu::Limits;
use crate::scene::shape::keys::{RADIUS, SHAPE};
use crate::scene::{Edit, blank};
use crate::simulation::Setup;

#[test]
fn every_tool_fits_the_blank_scenes_with_valid_shaders_and_can_be_taken_out_again() {
    let (scenes, mut shaders) = (blank::all(), std::collections::HashSet::new());
    assert_eq!(scenes.len(), 14);
    for (title, scene) in scenes {
        let mut setup = Setup::new(scene, &Limits::default()).unwrap();
        assert!(setup.plan.warnings.is_empty(), "{title}: {:?}", setup.plan.warnings);
        let edited = |setup: &Setup, edits: &[Edit]| {
            let mut scene = setup.scene.clone();
            edits.iter().try_for_each(|edit| scene.apply(edit)).and_then(|()| Setup::new(scene, &Limits::default()))
        };
        // Every edit samples the whole potential or density again, which is slow in space.
        if ["new-superfluid-3d", "new-plasma-3d"].contains(&setup.scene.origin()) {
            let cells: toml_edit::Value = [24, 18, 18].into_iter().collect();
            setup = edited(&setup, &[Edit::set("grid.cells", cells)]).unwrap();
        }
        let (blank, axes) = (setup.settings.clone(), setup.settings.axes);
        for section in setup.method.schema.all_sections() {
            for tool in section.tools.iter().filter(|tool| tool.suits(axes)) {
                let mut entry = entries::central(section, tool, &setup, &setup.plan.views[0]).unwrap();
                if tool.paints && section.params.iter().any(|param| param.key == SHAPE.key) {
                    entry.extend([(SHAPE.key, toml_edit::Value::from("stroke")), (RADIUS.key, 0.5.into())]);
                }
                match edited(&setup, &entries::addition(section, tool, entry, &setup.settings)) {
                    Ok(grown) => setup = grown,
                    Err(error) => {
                        let is_meant = [
                            "must be \"open\"",
                            "cannot go with charges",
                            "in a scene with electrons",
                            "\" needs",
                            "has no far field",
                        ]
                        .iter()
                        .any(|cause| error.to_string().contains(cause));
                        assert!(is_meant, "{title}, {}: {error}", tool.label)
                    }
                }
            }
        }
        shaders.extend(shaders_of(&setup));
        // Backwards, since a later entry may need an earlier one.
        for (section, before) in blank.sections.iter().rev() {
            while let Some(last) = setup.settings.list(section).get(before.len()) {
                setup = edited(&setup, &entries::removal(section, last, &setup.settings)).unwrap();
            }
        }
        if setup.scene.to_string().contains("\"both\"") {
            setup = edited(&setup, &[Edit::remove("fdtd.polarization")]).unwrap();
        }
        assert_eq!(setup.settings.effect_of_becoming(&blank), None, "{title}");
    }
    shaders.iter().for_each(|shader| shader.validate().unwrap_or_else(|error| panic!("{error}")));
}
