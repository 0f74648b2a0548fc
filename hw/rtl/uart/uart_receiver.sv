// Reads messages from the line. The first byte of a message, and no other, has its top bit set, so
// that a message which was cut short or garbled costs no more than itself.
module uart_receiver
  import uart_pkg::*;
#(
    parameter int unsigned ClockHz = 25_000_000
) (
    input  logic        clk_i,
    input  logic        rst_i,
    input  logic        line_i,       // Asynchronous.
    output logic        valid_o,      // For one cycle.
    output logic [ 2:0] operation_o,
    output logic [31:0] word_o
);
  localparam int unsigned FrameBits = 10;

  logic [1:0] line_q;
  logic [3:0] bits_left_q;
  logic [7:0] byte_q;
  logic [2:0] bytes_left_q;
  logic tick;

  uart_timer #(
      .ClockHz(ClockHz),
      .Halfway(1'b1)
  ) u_timer (
      .clk_i,
      .running_i(bits_left_q != 0),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    line_q  <= {line_q[0], line_i};
    valid_o <= 1'b0;
    if (valid_o) word_o <= '0;  // It may be part of a key.
    if (bits_left_q == 0) begin
      byte_q <= '0;
      if (!line_q[1]) bits_left_q <= 4'(FrameBits);
    end else if (tick) begin
      byte_q <= {line_q[1], byte_q[7:1]};
      bits_left_q <= bits_left_q - 1;
      if (bits_left_q == 4'(FrameBits) && line_q[1]) bits_left_q <= '0;  // It was a glitch.
      if (bits_left_q == 1) begin
        if (!line_q[1]) begin
          bytes_left_q <= '0;  // There was no stop bit.
        end else if (byte_q[7]) begin
          {operation_o, word_o} <= {byte_q[6:4], 32'(byte_q[3:0])};
          bytes_left_q <= 3'(MessageBytes - 1);
        end else if (bytes_left_q != 0) begin
          word_o <= {word_o[24:0], byte_q[6:0]};
          bytes_left_q <= bytes_left_q - 1;
          valid_o <= bytes_left_q == 1;
        end
      end
    end
    if (rst_i) {bits_left_q, bytes_left_q, valid_o} <= '0;
  end
endmodule
