import random

from benches.shell.frames import crc32c, random_words
from toolchain.bench import Bench
from toolchain.profiles import rtl_sources


def test_it_is_the_crc_of_iscsi_across_idle_cycles():
    rng = random.Random(1)
    published = [([0] * 8, 0x8A9136AA), ([0xFFFFFFFF] * 8, 0x62A8AB43)]  # RFC 3720, B.4.
    drawn = [random_words(rng, count) for count in (0, 1, 2, 100)]
    with Bench("shell_checksum", rtl_sources("shell"), seed=7) as dut:
        for words, expected in published + [(words, crc32c(words)) for words in drawn]:
            dut["clear_i"] = 1
            dut.tick()
            for word in words:
                dut.set(clear_i=0, valid_i=0, data_i=word)
                dut.tick(rng.randrange(3))
                dut["valid_i"] = 1
                dut.tick()
            assert dut["checksum_o"] == expected
