"""Plays the shell's part for an engine: loads its program and runs frames through it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from toolchain.bench import Bench
from toolchain.profiles import Profile, rtl_sources


@dataclass(frozen=True)
class Reply:
    words: list[int]
    cycles: int
    """How long `busy_o` was high, which is what the shell counts."""


class EngineBench(Bench):
    def __init__(
        self,
        profile: Profile,
        *,
        public: Sequence[str] = (),
        writable: Sequence[str] = (),
        seed: int = 0,
        netlist: Sequence[Path] = (),
    ) -> None:
        """The files of a `netlist`, made with the profile's parameters, replace the RTL."""
        sources = netlist or rtl_sources(profile.engine)
        parameters = {} if netlist else profile.parameters
        super().__init__(
            profile.engine_module,
            sources,
            parameters,
            public=public,
            writable=writable,
            seed=seed,
        )
        self.reset()

    def load(self, image: Iterable[int]) -> None:
        for address, word in enumerate(image):
            self.set(program_we_i=1, program_addr_i=address, program_data_i=word)
            self.tick()
        self["program_we_i"] = 0

    def run(
        self, command: int, payload: Iterable[int], *, continues: bool = False, limit: int = 10**8
    ) -> Reply:
        self.set(start_i=1, command_i=command, continues_i=continues)
        self.tick()
        self["start_i"] = 0
        started, words = self.cycles, []
        for word in payload:
            self.set(in_valid_i=1, in_data_i=word)
            taken = False
            while not taken:
                if not self["busy_o"] or self.cycles - started > limit:
                    raise TimeoutError("the engine did not take its whole payload")
                if self["out_valid_o"]:
                    words.append(self["out_data_o"])
                taken = bool(self["in_ready_o"])
                self.tick()
        self["in_valid_i"] = 0
        words += self.collect("out_valid_o", "out_data_o", while_high="busy_o", limit=limit)
        return Reply(words, self.cycles - started)
