"""The sources of a whole card. Emulators, lint and board builds all take them from here."""

from pathlib import Path

from .errors import EmulatorError
from .profiles import Profile, rtl_sources
from .verilator import literal

_DESCRIPTION_BYTES = 128

_PACKAGE = """\
// Generated from the profile {name}. Do not edit.
package profile_pkg;
  localparam int unsigned Engines = {engines};
  localparam int unsigned Dies = {dies};
  localparam logic [Dies-1:0][7:0] DieEngines = {{{die_engines}}};
{shell}
  // "{text}", first letter lowest.
  localparam logic [{top_bit}:0] Description = {bits}'h{description:x};
endpackage
"""

_ENGINE = """\
// Generated from the profile {name}. Do not edit.
module profile_engine (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        program_we_i,
    input  logic [19:0] program_addr_i,
    input  logic [31:0] program_data_i,
    input  logic        start_i,
    input  logic [15:0] command_i,
    input  logic        continues_i,
    input  logic        in_valid_i,
    input  logic [31:0] in_data_i,
    output logic        in_ready_o,
    output logic        out_valid_o,
    output logic [31:0] out_data_o,
    output logic        pairing_o,
    output logic        damaged_o,
    output logic        busy_o
);
  {module} #({parameters}) u_engine (.*);
endmodule
"""


def profile_files(profile: Profile) -> dict[str, str]:
    """The two files that tell `card` which profile it is, by name."""
    text = " ".join([profile.name, profile.engine, *profile.curves])
    if len(text.encode()) > _DESCRIPTION_BYTES:
        raise EmulatorError(f"the names in profile {profile.name} do not fit the card's registers")
    parameters = ", ".join(f".{key}({literal(value)})" for key, value in profile.parameters.items())
    shell = [
        f"  localparam {'bit' if type(value) is bool else 'int unsigned'} {key} = {literal(value)};"
        for key, value in profile.shell.items()
    ]
    return {
        "profile_pkg.sv": _PACKAGE.format(
            name=profile.name,
            engines=profile.engines,
            dies=len(profile.die_engines),
            die_engines=", ".join(f"8'd{count}" for count in reversed(profile.die_engines)),
            shell="\n".join(shell),
            text=text,
            bits=8 * _DESCRIPTION_BYTES,
            top_bit=8 * _DESCRIPTION_BYTES - 1,
            description=int.from_bytes(text.encode(), "little"),
        ),
        "profile_engine.sv": _ENGINE.format(
            name=profile.name,
            module=profile.engine_module,
            parameters=parameters,
        ),
    }


def shipped_sources(profile: Profile) -> list[Path]:
    return rtl_sources("shell", profile.engine, "card")


def card_sources(profile: Profile, folder: Path) -> list[Path]:
    """Every file of module `card`, in reading order. The profile's own are written to `folder`."""
    files = {folder / name: text for name, text in profile_files(profile).items()}
    for path, text in files.items():
        path.write_text(text)
    return [*files, *shipped_sources(profile)]
