// Writes messages to the line, in the form that uart_receiver reads.
module uart_transmitter
  import uart_pkg::*;
#(
    parameter int unsigned ClockHz = 25_000_000
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        valid_i,
    output logic        ready_o,
    input  logic [ 2:0] operation_i,
    input  logic [31:0] word_i,
    output logic        line_o
);
  localparam int unsigned Bits = 10 * MessageBytes;

  // The bits still to send, next one lowest. The last is a stop bit, so none are left at zero.
  logic [Bits-1:0] bits_q;
  logic tick;

  function automatic logic [9:0] framed(logic first, logic [6:0] data);
    return {1'b1, first, data, 1'b0};
  endfunction

  assign ready_o = bits_q == 0;

  uart_timer #(
      .ClockHz(ClockHz)
  ) u_timer (
      .clk_i,
      .running_i(!ready_o),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    line_o <= ready_o || bits_q[0] || rst_i;
    if (rst_i) begin
      bits_q <= '0;
    end else if (valid_i && ready_o) begin
      bits_q[9:0] <= framed(1'b1, {operation_i, word_i[31:28]});
      for (int i = 1; i < MessageBytes; i++) bits_q[10*i+:10] <= framed(1'b0, word_i[28-7*i+:7]);
    end else if (tick) begin
      bits_q <= bits_q >> 1;
    end
  end
endmodule
