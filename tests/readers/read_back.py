"""Reads Fieldscope's files with the programs that people use on them. Run it with scripts/check-readers."""

import functools
import io
import os
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from openpmd_validator.check_h5 import check_file
from openpmd_viewer import OpenPMDTimeSeries
from PIL import Image, ImageSequence
from scipy.constants import c, e, epsilon_0, m_e, mu_0
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataReader, vtkXMLPolyDataReader

State = Mapping[str, np.ndarray]

ROOT = Path(__file__).resolve().parents[2]
SCRATCH = tempfile.TemporaryDirectory(suffix=" données")
STEPS = [0, 1, 2]
# A fixture's scene, and the changes to it.
RUNS = {
    "fdtd": ["fdtd"],
    "fdtd3d": [
        "fdtd", "object=[]", "source=[]", "electrons=[]", "fdtd.initial={ez='x + 2*y^2 + z', ex='y*z'}",
        "grid={size=[1.2, 1, 0.6], cells=[6, 8, 4], boundary=['pec', 'periodic', 'pec']}",
    ],
    "pic": ["pic"],
    "pic2d": ["pic", "grid={size=[1.6, 1], cells=[8, 10]}"],
    "pic3d": ["pic", "grid={size=[1.6, 1, 0.6], cells=[8, 5, 4]}"],
    "nlse": ["nlse"],
    "fracture": ["fracture"],
}
# The unit of length in metres, which is 1 in a scene with no scale.
METRES = {"fdtd": 1e-6, "fdtd3d": 1e-6}


def fieldscope(*arguments: str | Path) -> None:
    done = subprocess.run([os.environ["FIELDSCOPE"], *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def output(*command: str | Path) -> bytes:
    return subprocess.run(command, capture_output=True, check=True).stdout


@functools.cache
def folder(run: str) -> Path:
    (scene, *changes), out = RUNS[run], Path(SCRATCH.name, run)
    flags = [f"--set={change}" for change in changes] + ["--steps=2", "--every=1", "--format=npz,openpmd,vtk"]
    fieldscope("run", ROOT / f"tests/fixtures/{scene}.toml", "--out", out, *flags)
    return out


def snapshot(run: str, step: int) -> State:
    return np.load(folder(run) / f"state_{step:08}.npz")


def fields(state: State) -> list[str]:
    return [name for name in state if f"{name}_x" in state]


def species(state: State) -> list[str]:
    return [name.removesuffix("_id") for name in state if name.endswith("_id")]


@functools.cache
def series(run: str) -> OpenPMDTimeSeries:
    return OpenPMDTimeSeries(str(folder(run)), backend="h5py")


def states() -> Iterator[tuple[str, int, State]]:
    return ((run, step, snapshot(run, step)) for run in RUNS for step in STEPS)


class NumPy(unittest.TestCase):
    def test_fields_start_as_the_formulas_at_their_own_coordinates(self) -> None:
        state = snapshot("nlse", 0)
        x, y = np.meshgrid(state["psi_x"], state["psi_y"])
        self.assertEqual(state["psi"].dtype, np.complex64)
        assert_allclose(state["psi"], (x - 0.5 + 1j * y) / np.sqrt((x - 0.5) ** 2 + y**2 + 1), atol=1e-6)
        state = snapshot("fdtd3d", 0)
        z, y, x = np.meshgrid(state["ez_z"], state["ez_y"], state["ez_x"], indexing="ij")
        assert_allclose(state["ez"][..., 1:-1], (x + 2 * y**2 + z)[..., 1:-1], atol=1e-6)
        assert_allclose(state["ez_z"], [-0.225, -0.075, 0.075, 0.225])
        self.assertIn('solver = "fdtd"', str(state["scene"]))

    def test_a_snapshot_saved_again_resumes_or_is_told_how_to(self) -> None:
        state, path = dict(snapshot("fdtd", 1)), Path(SCRATCH.name, "again.npz")
        resume = ["run", path, "--steps=1", "--out", path.with_suffix("")]
        for save, ez, advice in [
            (np.savez_compressed, state["ez"], "save it with numpy.savez"),
            (np.savez, state["ez"].astype(float), "needs float32 .* has float64"),
            (np.savez, np.asfortranarray(state["ez"]), "ascontiguousarray"),
        ]:
            save(path, **state | {"ez": ez})
            self.assertRaisesRegex(AssertionError, advice, fieldscope, *resume)
        np.savez(path, **state)
        fieldscope(*resume)
        assert_array_equal(np.load(path.with_suffix("") / "state.npz")["ez"], snapshot("fdtd", 2)["ez"])

    def test_the_example_plots_every_solver(self) -> None:
        sys.path.append(str(ROOT / "examples"))
        sys.dont_write_bytecode = True
        os.environ["MPLBACKEND"] = "agg"
        import plot_snapshot

        for run in RUNS:
            plot_snapshot.plot(str(folder(run) / "state.npz"), None)
            self.assertTrue(plot_snapshot.plt.gcf().axes[0].has_data(), run)


class OpenPmd(unittest.TestCase):
    def test_the_validator_finds_no_error(self) -> None:
        for run, step, _ in states():
            with redirect_stdout(io.StringIO()) as report:
                errors, _ = check_file(str(folder(run) / f"state_{step:08}.h5"))
            self.assertEqual(errors, 0, report.getvalue())

    def test_the_viewer_finds_each_field_in_its_place(self) -> None:
        for run, step, state in states():
            metres, is_plain = METRES.get(run, 1.0), run in ["nlse", "fracture"]
            assert_array_equal(series(run).iterations, STEPS)
            assert_allclose(series(run).t[step], state["time"] * (1 if is_plain else metres / c))
            electric = m_e * c**2 / (e * metres)
            units = {"e": electric, "b": electric / c, "h": electric / (c * mu_0), "j": electric / (c * mu_0 * metres)}
            for name in fields(state):
                parts = [(name, None, state[name])]
                if name == "psi":
                    parts = [("psi_real", None, state[name].real), ("psi_imag", None, state[name].imag)]
                elif not is_plain:
                    parts = [(name[0].upper(), name[1], state[name].astype(float) * units[name[0]])]
                for record, component, expected in parts:
                    values, about = series(run).get_field(record, component, iteration=step)
                    assert_allclose(values, expected, rtol=1e-6, err_msg=f"{run} {name}")
                    self.assertEqual(list(about.axes.values()), list("zyx"[-values.ndim :]))
                    for axis in about.axes.values():
                        assert_allclose(getattr(about, axis) / metres, state[f"{name}_{axis}"], atol=1e-12)

    def test_the_viewer_finds_the_particles(self) -> None:
        for run, step, state in states():
            self.assertCountEqual(series(run).avail_species or [], species(state))
            for name in species(state):
                positions = state[f"{name}_position"]
                wanted = ["id", "ux", "uy", "uz", *"xyz"[: positions.shape[1]]]
                ids, *columns = series(run).get_particle(wanted, species=name, iteration=step)
                assert_array_equal(ids, state[f"{name}_id"])
                assert_allclose(np.transpose(columns[:3]), state[f"{name}_momentum"], rtol=1e-6)
                assert_allclose(np.transpose(columns[3:]), positions * METRES.get(run, 1.0))

    def test_light_obeys_faradays_law_in_si(self) -> None:
        ez, at_e = series("fdtd").get_field("E", "z", iteration=1)
        (before, at_h), (after, _) = (series("fdtd").get_field("H", "x", iteration=step) for step in [1, 2])
        assert_allclose(at_h.y, (at_e.y[1:] + at_e.y[:-1]) / 2, atol=1e-18)
        slope = np.diff(ez, axis=0) / at_e.dy
        assert_allclose(mu_0 * (after - before) / series("fdtd").t[1], -slope, atol=1e-4 * np.abs(slope).max())
        with h5py.File(folder("fdtd") / "state_00000001.h5") as file:
            now = file["data/1"]
            offsets = [now[record].attrs["timeOffset"] for record in ["meshes/E", "meshes/H", "particles/beam/momentum"]]
            assert_allclose(offsets, np.array([0, -0.5, -0.5]) * now.attrs["dt"])
            assert_array_equal(now["meshes/E"].attrs["unitDimension"], [1, 1, -3, -1, 0, 0, 0])

    def test_a_plasma_obeys_gausss_and_amperes_laws_in_si(self) -> None:
        plasma = series("pic")
        (before, _), (ex, about) = (plasma.get_field("E", "x", iteration=step) for step in [1, 2])
        current, _ = plasma.get_field("J", "x", iteration=2)
        assert_allclose(epsilon_0 * (ex - before) / plasma.t[1], -current, atol=1e-3 * np.abs(current).max())

        def density(step: int) -> np.ndarray:
            """On the nodes, half a cell before each Ex. The line is a metre wide and a metre deep."""
            total = np.zeros(len(ex))
            for name in plasma.avail_species:
                x, weight, charge = plasma.get_particle(["x", "w", "charge"], species=name, iteration=step)
                cell, share = np.divmod((x - about.x[0]) / about.dx + 0.5, 1)
                for offset, part in enumerate([1 - share, share]):
                    np.add.at(total, (cell.astype(int) + offset) % len(ex), part * weight * charge / about.dx)
            return total

        # The fixed background cancels the charge as it was loaded.
        change = ex - plasma.get_field("E", "x", iteration=0)[0]
        moved = density(2) - density(0)
        assert_allclose(epsilon_0 * (change - np.roll(change, 1)) / about.dx, moved, atol=2e-3 * np.abs(moved).max())

    def test_the_weights_on_a_plane_give_the_plasma_frequency(self) -> None:
        (weights,) = series("pic2d").get_particle(["w"], species="hot electrons", iteration=0)
        assert_allclose(weights.sum() / 1.6 * e**2 / (epsilon_0 * m_e), 2 * c**2, rtol=1e-6)


class Vtk(unittest.TestCase):
    def test_the_index_leads_to_every_field_and_species_at_every_time(self) -> None:
        for run, step, state in states():
            entries = ElementTree.parse(folder(run) / "state.pvd").iter("DataSet")
            files = {x.get("name"): x.get("file") for x in entries if float(x.get("timestep")) == state["time"]}
            self.assertCountEqual(files, fields(state) + [f"{name}_particles" for name in species(state)])
            for name, file in files.items():
                listed = (folder(run) / f"vtk/{name}.visit").read_text().splitlines()
                self.assertEqual(f"vtk/{listed[step]}", file)
                reader = vtkXMLImageDataReader() if name in state else vtkXMLPolyDataReader()
                reader.SetFileName(str(folder(run) / file))
                reader.Update()
                data = reader.GetOutput()
                self.assertEqual(data.GetFieldData().GetArray("TimeValue").GetValue(0), state["time"])
                points = np.array([data.GetPoint(n) for n in range(data.GetNumberOfPoints())])
                arrays = data.GetPointData()
                if name in state:
                    axes = "zyx"[-state[name].ndim :]
                    places = np.meshgrid(*(state[f"{name}_{axis}"] for axis in axes), indexing="ij")
                    expected = np.transpose([place.ravel() for place in reversed(places)])
                    values = vtk_to_numpy(arrays.GetArray(name)).ravel().view(state[name].dtype)
                    assert_array_equal(values, state[name].ravel())
                else:
                    name = name.removesuffix("_particles")
                    expected = state[f"{name}_position"]
                    self.assertEqual(data.GetNumberOfVerts(), len(expected))
                    for part in ["momentum", "id"]:
                        assert_array_equal(vtk_to_numpy(arrays.GetArray(part)), state[f"{name}_{part}"])
                assert_allclose(points, np.pad(expected, [(0, 0), (0, 3 - expected.shape[1])]), atol=1e-12)


class Figures(unittest.TestCase):
    TITLE = "Waves & <walls>"

    def render(self, name: str, *flags: str) -> Path:
        path = Path(SCRATCH.name, name)
        look = ["--size=1200x800", "--theme=light", f"--set=title={self.TITLE}", "--steps=300"]
        fieldscope("render", "cavity-modes", "--out", path, *look, *flags)
        return path

    def test_pdf_and_svg_look_like_the_png_and_only_the_field_is_pixels(self) -> None:
        def blurred(png: bytes) -> np.ndarray:
            return np.array(Image.open(io.BytesIO(png)).convert("RGB").resize((150, 100), Image.Resampling.BOX), float)

        for name, flags, images in [("page", [], 1), ("plot", ["--plot=field"], 0)]:
            png, pdf, svg = (self.render(f"{name}.{kind}", *flags) for kind in ["png", "pdf", "svg"])
            from_pdf = output("pdftoppm", "-png", "-scale-to-x", "1200", "-scale-to-y", "800", pdf)
            from_svg = output("rsvg-convert", "--width=1200", "--height=800", svg)
            for drawn in [from_pdf, from_svg]:
                difference = np.abs(blurred(drawn) - blurred(png.read_bytes()))
                self.assertLess(difference.mean(), 2)
                self.assertLess(difference.max(), 70)
            self.assertEqual(len(output("pdfimages", "-list", pdf).splitlines()[2:]), images)
            tree = ElementTree.parse(svg)
            self.assertEqual(len(tree.findall(".//{*}image")), images)
            texts = [output("pdftotext", pdf, "-").decode(), "".join(x.text for x in tree.iterfind(".//{*}text"))]
            for text in texts:
                self.assertIn(self.TITLE if images else "Field at an antinode", text)


class Lectures(unittest.TestCase):
    TALK = """format = 1
        [[cue]]
        title = "Opening"
        picture = "photo.jpg"
        [[cue]]
        scene = "cavity-modes"
        question = "Will it ring?"
        choices = ["No", "Yes"]
        answer = "For ever."
        notes = "Private"
        [[cue]]
        compare = { m = 1 }
        caption = "Side by side"
    """

    def render(self, name: str, *flags: str) -> Path:
        folder = Path(SCRATCH.name)
        Image.new("RGB", (80, 45), (200, 30, 30)).save(folder / "photo.jpg")
        (folder / "talk.toml").write_text(self.TALK)
        fieldscope("render", folder / "talk.toml", "--out", folder / name, "--steps=40", *flags)
        return folder / name

    def test_a_handout_has_a_page_for_each_cue(self) -> None:
        text = output("pdftotext", self.render("talk.pdf"), "-").decode()
        pages = text.split("\f")[:-1]
        self.assertEqual(len(pages), 3)
        for page, words in zip(pages, ["Opening", "For ever.", "Side by side"]):
            self.assertIn(words, page)
        self.assertNotIn("Private", text)

    def test_a_video_opens_on_the_slide_and_leaves_time_to_read(self) -> None:
        video = self.render("talk.mp4", "--size=480x270", "--seconds=0.2")
        raw = output("ffmpeg", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
        middles = np.frombuffer(raw, np.uint8).reshape(-1, 270, 480, 3)[:, 150, 240].astype(int)
        is_slide = np.abs(middles - [200, 30, 30]).max(axis=1) < 12
        self.assertTrue(is_slide[:50].all() and not is_slide[52:100].any())
        self.assertGreater(len(middles), 25 * 10)


class Clips(unittest.TestCase):
    def test_each_frame_is_the_picture_of_its_step(self) -> None:
        def render(name: str, steps: int, *flags: str) -> Path:
            path, scene = Path(SCRATCH.name, name), ROOT / "tests/fixtures/fdtd.toml"
            look = ["--size=161x91", "--bare", "--set=view.range=[-0.5, 0.5]"]
            fieldscope("render", scene, "--out", path, f"--steps={steps}", *look, *flags)
            return path

        stills = [np.array(Image.open(render(f"{steps}.png", steps)), float) for steps in [6, 20]]
        with Image.open(render("clip.gif", 20, "--seconds=0.4")) as gif:
            self.assertEqual((gif.info["duration"], gif.info["loop"]), (40, 0))
            from_gif = np.array([np.array(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)])
        decode = ["ffmpeg", "-i", render("clip.mp4", 20, "--seconds=0.4"), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        raw = subprocess.run(decode, capture_output=True, check=True).stdout
        from_mp4 = np.frombuffer(raw, np.uint8).reshape(-1, 92, 162, 3)[:, :91, :161]
        for frames in [from_gif, from_mp4]:
            self.assertEqual(frames.shape, (11, 91, 161, 3))
            for number, still in zip([3, 10], stills):
                differences = np.abs(frames - still).mean(axis=(1, 2, 3))
                self.assertEqual(differences.argmin(), number)
                self.assertLess(differences.min(), 4)


def tearDownModule() -> None:
    SCRATCH.cleanup()
