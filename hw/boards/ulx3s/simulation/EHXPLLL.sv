// Stands in for the ECP5's PLL, which has no RTL. main.cpp turns `clock` at the rate that the
// dividers ask for.
// verilator lint_off UNUSED
// verilator lint_off UNDRIVEN
module EHXPLLL #(
    parameter int unsigned CLKI_DIV  /*verilator public_flat_rd*/ = 1,
    parameter int unsigned CLKFB_DIV  /*verilator public_flat_rd*/ = 1,
    parameter int unsigned CLKOP_DIV = 1,
    parameter int unsigned CLKOP_CPHASE = 0,
    parameter CLKOP_ENABLE = "ENABLED",
    parameter FEEDBK_PATH = "CLKOP"
) (
    input  logic CLKI,
    input  logic CLKFB,
    input  logic RST,
    input  logic STDBY,
    output logic CLKOP,
    output logic LOCK
);
  logic clock  /*verilator public_flat_rw*/;

  assign CLKOP = clock;
  assign LOCK  = 1'b1;
endmodule
