"""The report's table and plot, from measurements that are given to them."""

from xml.etree import ElementTree

from toolchain import REPOSITORY
from toolchain.profiles import all_profiles, load_profile
from toolchain.report import measurements
from toolchain.report.cycles import cycles_a_pairing
from toolchain.report.plot import plot
from toolchain.report.table import table

PROFILES = [load_profile("eta1223-tmvp2"), load_profile("eta1223-tmvp3")]
MEASURED = {
    "eta1223-tmvp2": {
        "cycles": {"ss1223": 40_000},
        "area": {"luts": 50_000, "flip_flops": 9, "dsps": 0, "block_rams": 0.5},
        "lut_levels": 9,
        "meets_depth_rule": False,
    },
    "eta1223-tmvp3": {"cycles": {"ss1223": 30_000}},
}


def test_the_table_hides_neither_a_broken_rule_nor_a_gap():
    _, _, first, second, shell = table(PROFILES, MEASURED).splitlines()
    assert (
        "| 40,000 | 40,320 | 50,000 | 9 | 0 | 0.5 | 0 | 9, breaks the depth rule | 2.00e9 |"
        in first
    )
    assert "| 30,000 | 27,308 | not measured |" in second
    assert "not measured" in shell


def test_the_plot_shows_only_what_has_an_area():
    labels = {text.strip() for text in ElementTree.fromstring(plot(PROFILES, MEASURED)).itertext()}
    assert "tmvp2" in labels
    assert "tmvp3" not in labels


def test_the_manual_has_the_stored_measurements():
    page = (REPOSITORY / "docs/internals/profiles.md").read_text()
    stored = measurements.load()
    measured = [profile for profile in all_profiles() if profile.name in stored]
    assert measured
    assert set(table(measured, stored).splitlines()) <= set(page.splitlines())


def test_the_stored_cycles_are_what_the_engine_takes():
    cycles = cycles_a_pairing(load_profile("eta163"), "ss163")
    assert measurements.load()["eta163"]["cycles"] == {"ss163": cycles}
