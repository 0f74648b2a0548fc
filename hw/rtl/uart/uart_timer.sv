// Marks off bit times. The clock need be no multiple of the baud rate: each tick is within a cycle
// of its ideal time.
module uart_timer
  import uart_pkg::*;
#(
    parameter int unsigned ClockHz = 25_000_000,
    parameter bit          Halfway = 1'b0         // The first tick comes after half a bit.
) (
    input  logic clk_i,
    input  logic running_i,
    output logic tick_o
);
  localparam int unsigned Bits = 16;
  localparam logic [Bits-1:0] Step = Bits'(((64'(Baud) << Bits) + 64'(ClockHz) / 2) / 64'(ClockHz));

  if (ClockHz < 8 * Baud) begin : g_check
    $error("a bit must last at least eight cycles");
  end

  logic [Bits-1:0] phase_q, phase;

  assign {tick_o, phase} = {1'b0, phase_q} + {1'b0, running_i ? Step : Bits'(0)};

  always_ff @(posedge clk_i) begin
    if (running_i) phase_q <= phase;
    // A receiver has already lost a cycle and a half in noticing the start bit.
    else phase_q <= Halfway ? Bits'(1 << (Bits - 1)) + Step : '0;
  end
endmodule
