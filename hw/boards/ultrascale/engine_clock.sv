// The engines' clock on an UltraScale+ board. It stands still until its MMCM has locked.
`ifndef ENGINE_CLOCK_EIGHTHS
`define ENGINE_CLOCK_EIGHTHS 32
`endif

module engine_clock #(
    parameter int ReferenceMhz = 100  // A multiple of 50.
) (
    input  logic reference_i,
    input  logic rst_i,
    output logic clk_o
);
  logic feedback, unbuffered, locked;

  // The oscillator runs at 1,200 MHz. `python -m toolchain.board` sets its divider.
  MMCME4_BASE #(
      .CLKIN1_PERIOD(1000.0 / ReferenceMhz),
      .DIVCLK_DIVIDE(ReferenceMhz / 50),
      .CLKFBOUT_MULT_F(24.0),
      .CLKOUT0_DIVIDE_F(`ENGINE_CLOCK_EIGHTHS / 8.0)
  ) u_mmcm (
      .CLKIN1(reference_i),
      .CLKFBIN(feedback),
      .CLKFBOUT(feedback),
      .CLKOUT0(unbuffered),
      .LOCKED(locked),
      .PWRDWN(1'b0),
      .RST(rst_i)
  );

  BUFGCE #(
      .CE_TYPE("HARDSYNC")
  ) u_buffer (
      .I (unbuffered),
      .CE(locked),
      .O (clk_o)
  );
endmodule
