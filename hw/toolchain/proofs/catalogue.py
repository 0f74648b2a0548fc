"""Each proof, the sizes that it is made at, and the faults that it must find."""

from collections.abc import Mapping
from dataclasses import dataclass, field

INDUCTION = "smtbmc yices"
# Property-directed reachability finds its own invariants, and also holds for all time.
# SymbiYosys adds `-l`, with which ABC's search differs from run to run and sometimes does not end.
# A second `-l` turns that off again.
REACHABILITY = "abc pdr -l"


@dataclass(frozen=True)
class Fault:
    """One edit to the RTL."""

    what: str
    right: str
    wrong: str


@dataclass(frozen=True)
class Proof:
    top: str
    engine: str
    parameters: Mapping[str, int]
    faults: list[Fault]
    source: str = ""
    """The file that the faults are planted in, without its suffix, if that is not the top's."""
    options: list[str] = field(default_factory=list)
    quick: bool = True
    part: str = ""
    """A macro that selects some of the top's assertions, where they need different engines."""

    @property
    def name(self) -> str:
        return f"{self.top}.{self.part}" if self.part else self.top


PROOFS = [
    Proof(
        "shell_skid",
        INDUCTION,
        {"Width": 33},
        [Fault("a held beat is dropped", "held_q || in_valid_i;", "in_valid_i;")],
    ),
    Proof(
        "shell_async_fifo",
        REACHABILITY,
        {"Width": 3, "AddrBits": 2},
        [
            Fault("it is never full", "!= Lap;", "!= Lap || 1'b1;"),
            Fault("a pointer crosses in binary", "count ^ (count >> 1)", "count"),
        ],
        options=["multiclock on"],
        quick=False,
    ),
    Proof(
        "shell_arbiter",
        REACHABILITY,
        {"Sources": 3},
        [Fault("the turn passes in mid-frame", "granted_q ? ends : !valid", "ends || !valid")],
    ),
    Proof(
        "shell_splitter",
        REACHABILITY,
        {},
        [Fault("a busy sink is not waited for", "(chosen & ~out_ready_i) == '0", "|out_ready_i")],
    ),
    Proof(
        "shell_slots",
        INDUCTION,
        {"AddrBits": 2},
        [
            Fault(
                "a word is never zeroed", "wiping_q <= advance && reading_q;", "wiping_q <= 1'b0;"
            ),
            Fault("a full slot is refilled", " && !full_q[filling_q];", ";"),
        ],
        options=["depth 14"],
        quick=False,
    ),
    Proof(
        "shell_runner",
        REACHABILITY,
        {"ReplyAddrBits": 3},
        [
            Fault("a reply overflows", "(records && !full_q)", "records"),
            Fault(
                "a late frame has no reply",
                "(expired_q) state_q <= Finish",
                "(expired_q) state_q <= TakeTag",
            ),
        ],
    ),
    Proof(
        "shell_runner",
        INDUCTION,
        {"ReplyAddrBits": 12},
        [
            Fault(
                "the timeout never fires", "expired_q <= state_q", "expired_q <= 1'b0 && state_q"
            ),
            Fault("it hangs on its first request", "Start: state_q <= Run;", "Start: ;"),
        ],
        part="in_time",
        options=["depth 16"],
    ),
    Proof(
        "shell_dealer",
        INDUCTION,
        {"Engines": 3, "SlotBits": 11},
        [
            Fault("a repeated frame is taken", " || tag.frame != frames_o", ""),
            Fault("a checksum is ignored", " && !wrong_sum_q;", ";"),
        ],
        options=["depth 8"],
    ),
    Proof(
        "shell_sealer",
        REACHABILITY,
        {},
        [Fault("a reply is not padded", "offset_q == '1 ? Body : Pad", "Body")],
    ),
    Proof(
        "shell_request_ring",
        INDUCTION,
        {"Lanes": 4, "RowBits": 3},
        [Fault("a wipe gives way and is lost", "if (!host_writes) state_q", "state_q")],
    ),
    Proof(
        "shell_reply_ring",
        INDUCTION,
        {"Lanes": 4, "RowBits": 3},
        [Fault("a wipe overtakes the replies", " && wiped_q[18:4] != written_o", "")],
    ),
    Proof(
        "shell_host_writer",
        INDUCTION,
        {"LineBits": 11},
        [
            Fault(
                "the address runs past the ring",
                "AlignBits'({read_addr_o, 6'd0})}",
                "AlignBits'(0)} + {copied_q - 1'b1, 6'd0}",
            ),
            Fault("a write follows the session", "reading_q[2] && !clearing_i", "reading_q[2]"),
        ],
    ),
    Proof(
        "shell_registers",
        INDUCTION,
        {},
        [
            Fault("anyone is obeyed", " && written.session == session_i", ""),
            Fault("a ring in use can be moved", " && !host_ring_o)", ")"),
        ],
    ),
    Proof(
        "shell_session",
        REACHABILITY,
        {"LeaseBits": 3, "ScrubBits": 2},
        [
            Fault("a second claim wins", "claim_i && !open_o", "claim_i"),
            Fault("the lease never ends", " || silence_q[LeaseBits]", ""),
            Fault("the rings are not scrubbed", " && scrubbed_q && ", " && "),
        ],
    ),
    Proof(
        "shell_axil",
        REACHABILITY,
        {},
        [
            Fault("a read is taken in a reset", "!axil_rvalid_o && !rst_i", "!axil_rvalid_o"),
            Fault("a response is withdrawn", " || (axil_bvalid_o && !axil_bready_i)", ""),
        ],
    ),
    Proof(
        "shell_axi_writer",
        INDUCTION,
        {"DataBytes": 64},
        [Fault("every beat is answered", "axi_wvalid_i && last", "axi_wvalid_i")],
    ),
    Proof(
        "shell_axi_reader",
        INDUCTION,
        {"DataBytes": 64},
        [Fault("a beat is stranded", "(addressed || valid_q != '0)", "addressed")],
        options=["depth 8"],
    ),
    Proof(
        "increment_proof",
        INDUCTION,
        {},
        [Fault("a carry stops short", "span < 20", "span < 16")],
        source="shell_stream_pkg",
    ),
    Proof(
        "prime_banked_lanes_proof",
        INDUCTION,
        {"Limbs": 8, "Bits": 50},
        [
            Fault("no carry passes a limb", " + (Bits + 1)'(carry_i)", ""),
            Fault("a shift loses its spill", "spill_o <= b_i[Bits-1-:SpillBits]", "spill_o <= '0"),
        ],
        source="prime_banked_slice",
        options=["depth 14"],
        quick=False,
    ),
    Proof(
        "prime_adder_proof",
        INDUCTION,
        {"Bits": 408},
        [Fault("no carry passes a segment", "<= &(a ^ b);", "<= 1'b0;")],
        source="prime_adder",
        quick=False,
    ),
]
