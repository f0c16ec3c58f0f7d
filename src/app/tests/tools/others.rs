use super::*;
use crate::testing::assert_close;

#[test]
fn vortices_join_a_running_fluid_and_moving_one_restarts_only_on_letting_go() {
    let mut window = Window::at_rest(
        "solver = 'nlse'
        grid = { size = [24, 16], cells = [48, 32], boundary = 'msd' }
        nlse = { s = -1, initial = 1 }
        probe = [{ name = 'winding', quantity = 'vortex_charge' }, { name = 'cores', quantity = 'vortex_count' }]",
    );
    window.advance(3);
    window.add("Vortex", [-4.2, 0.2]);
    window.add("Antivortex", [6.2, 2.2]);
    window.add("Vortex", [0.2, -4.2]);
    window.advance(1);
    let latest = |window: &mut Window, probe| window.simulation().probe(probe).unwrap().last().unwrap()[1];
    assert_eq!(
        (window.simulation().step(), latest(&mut window, "cores"), latest(&mut window, "winding")),
        (4, 3.0, 1.0)
    );

    let [from, to] = [[6.2, 2.2], [3.0, 4.0]].map(|point| window.at(point));
    window.harness.hover_at(from);
    window.harness.drag_at(from);
    window.harness.hover_at(to);
    window.frames(4);
    assert_eq!(window.simulation().step(), 4);
    window.harness.drop_at(to);
    window.frames(4);
    window.assert_holds("imprint.antivortex.center", &[3.0, 4.0], 0.05);
    assert_eq!(window.simulation().step(), 0);

    window.advance(2);
    window.add("Soft obstacle", [-8.0, 4.0]);
    window.pull("Radius", [0.0, -1.0]);
    window.drag(&[[-8.0, 4.0], [-7.0, -4.0]]);
    window.assert_holds("obstacle.obstacle.center", &[-7.0, -4.0], 0.05);
    window.assert_holds("obstacle.obstacle.radius", &[2.0], 0.05);
    assert_eq!(window.simulation().step(), 2);
}

#[test]
fn a_packet_is_thrown_along_a_line_at_a_painted_wall() {
    let mut window = Window::at_rest(
        "solver = 'nlse'
        grid = { size = [40], cells = [200] }
        nlse.initial = 0
        region = [{ name = 'beyond', inside = 'x > 2' }]
        probe = [{ name = 'through', quantity = 'beyond' }, { name = 'all', quantity = 'norm' }]
        time = { end = 9, sample_every = 10 }",
    );
    window.simulation().set("grid.boundary=[['absorbing', 'zero']]").unwrap();
    window.add("Wave packet", [-18.0, 0.0]);
    assert_eq!(window.harness.query_all_by_label_contains("lies in the absorbing layer").count(), 2);
    window.drag(&[[-18.0, 0.0], [-12.0, 0.0], [-9.0, 0.0]]);
    assert!(window.harness.query_by_label_contains("lies in the absorbing layer").is_none());
    window.simulation().set("grid.boundary=zero").unwrap();
    window.pull("Width", [-1.3, 0.0]);
    window.assert_holds("imprint.packet.width", &[2.0], 0.06);
    let share = |window: &mut Window| {
        window.click("Restart");
        window.simulation().run_to_end().unwrap();
        let [through, all] =
            ["through", "all"].map(|probe| window.simulation().probe(probe).unwrap().last().unwrap()[1]);
        through / all
    };
    window.click("Paint a wall");
    window.drag(&[[-1.0, 0.0], [0.0, 0.2], [1.0, 0.0]]);
    assert!(share(&mut window) < 1e-4);
    window.click("Erase");
    window.drag(&[[-3.0, 0.0], [0.0, 0.0], [3.0, 0.0]]);
    assert!(share(&mut window) > 0.9);
}

#[test]
fn a_beam_of_electrons_is_placed_sized_and_sped_up() {
    let mut window = Window::at_rest(
        "solver = 'pic'\ngrid = { size = [6.4], cells = [64] }\nspecies = [{ per_cell = 4, thermal = 0.1 }]",
    );
    window.add("Beam of electrons", [-1.0, 0.0]);
    window.drag(&[[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]);
    window.pull("Size", [-0.3, 0.0]);
    let tip = window.handle("Drift");
    window.trace(&[tip, tip + vec2(45.0, 0.0)]);
    window.assert_holds("species.beam.drift", &[0.5, 0.0, 0.0], 0.01);
    let places = window.array("beam_position");
    assert!(places.len() == 10 * 16 && places.iter().all(|x| (0.5..1.5).contains(x)), "{places:?}");
    window.delete();
    assert!(!window.file().contains("beam"));
}

#[test]
fn a_stroke_cuts_fibres_while_a_bundle_breaks() {
    let mut window = Window::at_rest("solver = 'fracture'\ngrid.cells = [32, 32]");
    window.advance(2);
    window.click("Cut fibres");
    window.drag(&[[-8.0, 0.5], [-3.0, 0.5], [2.0, 0.5], [8.0, 0.5]]);
    window.advance(1);
    window.assert_holds("patch.cut.points", &[0.0, 0.0, 16.0, 0.0], 0.1);
    assert_eq!(window.simulation().step(), 3);
    assert!(window.array("force")[16 * 32 + 8..16 * 32 + 24].iter().all(|force| *force == 0.0));

    let broken = |window: &mut Window| window.array("damage").iter().filter(|damage| **damage > 0.0).count() as f64;
    window.click("Erase");
    window.drag(&[[0.0, 0.5], [4.0, 0.5], [12.0, 0.5]]);
    let whole_cut = broken(&mut window);
    window.click("Restart");
    assert_close(broken(&mut window), 0.45 * whole_cut, 0.1 * whole_cut);
}
