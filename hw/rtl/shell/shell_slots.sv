// A queue of whole frames, each in a RAM of its own with a parity bit on every word. A word is
// zeroed as it is read, and a reset zeroes them all. No frame may be longer than a slot.
//
// A frame that failed its parity leaves with the top bit of its last word set.
module shell_slots
  import shell_stream_pkg::*;
#(
    parameter int unsigned Slots = 2,
    parameter int unsigned AddrBits = 11,
    parameter bit Measures = 1'b0  // Whether to OR the index of a frame's last word into its first.
) (
    input logic clk_i,
    input logic rst_i,

    input  logic  in_valid_i,
    output logic  in_ready_o,   // Once high, it stays high until a frame's last word.
    input  beat_t in_beat_i,
    output logic  out_valid_o,
    input  logic  out_ready_i,
    output beat_t out_beat_o
);
  typedef logic [AddrBits-1:0] addr_t;

  logic scrubbing_q, filling_q, draining_q, reading_q, wiping_q, damaged_q;
  logic [1:0] full_q;
  addr_t last_q[2], size_q, write_addr_q, read_addr_q, wipe_addr_q;

  // The three stages of a read: the RAM, its output register and word_q.
  logic [2:0] valid_q, first_q, ends_q;
  logic [32:0] stored[2];
  logic [31:0] word_q;
  logic take, advance, begins;
  beat_t beat;

  assign take   = in_valid_i && in_ready_o;
  assign begins = full_q[draining_q] && !reading_q && valid_q == '0;

  for (genvar slot = 0; slot < 2; slot++) begin : gen_slots
    if (slot < Slots) begin : gen_ram
      shell_ram #(
          .AddrBits(AddrBits),
          .LaneBits(33)
      ) u_ram (
          .clk_i,
          .write_i(scrubbing_q || (take && filling_q == slot) || (wiping_q && draining_q == slot)),
          .write_addr_i(full_q[slot] ? wipe_addr_q : write_addr_q),
          .write_data_i(full_q[slot] || scrubbing_q ? '0 : {^in_beat_i.word, in_beat_i.word}),
          .advance_i(advance && full_q[slot]),
          .read_addr_i(read_addr_q),
          .read_data_o(stored[slot])
      );
    end else begin : gen_none
      assign stored[slot] = '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (take || scrubbing_q) write_addr_q <= addr_t'(increment(20'(write_addr_q)));
    if (write_addr_q == '1) scrubbing_q <= 1'b0;
    in_ready_o <= !scrubbing_q && !full_q[filling_q];
    if (take && in_beat_i.last) begin
      last_q[filling_q] <= write_addr_q;
      full_q[filling_q] <= 1'b1;
      filling_q <= Slots == 2 && !filling_q;
      write_addr_q <= '0;
      in_ready_o <= 1'b0;
    end

    wiping_q <= advance && reading_q;
    wipe_addr_q <= read_addr_q;
    if (advance && full_q[draining_q]) begin
      valid_q <= {valid_q[1:0], reading_q};
      first_q <= {first_q[1:0], read_addr_q == '0};
      ends_q  <= {ends_q[1:0], read_addr_q == size_q};
      word_q  <= valid_q[1] ? stored[draining_q][31:0] : '0;
      if (valid_q[1] && ^stored[draining_q]) damaged_q <= 1'b1;
      if (reading_q) read_addr_q <= read_addr_q + 1'b1;
      if (read_addr_q == size_q) reading_q <= 1'b0;
      if (valid_q[2] && ends_q[2]) begin
        full_q[draining_q] <= 1'b0;
        draining_q <= Slots == 2 && !draining_q;
      end
    end
    if (begins) begin
      {reading_q, damaged_q, read_addr_q} <= {2'b10, addr_t'(0)};
      size_q <= last_q[draining_q];
    end

    if (rst_i) begin
      scrubbing_q <= 1'b1;
      {in_ready_o, filling_q, draining_q, reading_q, wiping_q, full_q, valid_q} <= '0;
      write_addr_q <= '0;
    end
  end

  assign beat.last = ends_q[2];
  assign beat.word = word_q |
      {ends_q[2] && damaged_q, Measures && first_q[2] ? 31'(size_q) : 31'd0};

  shell_skid u_out (
      .in_valid_i(valid_q[2]),
      .in_ready_o(advance),
      .in_data_i (beat),
      .out_data_o(out_beat_o),
      .*
  );

`ifdef FORMAL
  `include "shell_slots.svh"
`endif
endmodule
