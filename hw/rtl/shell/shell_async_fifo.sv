// A FIFO between two unrelated clocks, with Gray-coded pointers (Cummings, SNUG 2002).
// Each side must stay in reset until the other's reset has lasted three of its own cycles.
module shell_async_fifo #(
    parameter int unsigned Width = 33,
    parameter int unsigned AddrBits = 4
) (
    input  logic             in_clk_i,
    input  logic             in_rst_i,
    input  logic             in_valid_i,
    output logic             in_ready_o,
    input  logic [Width-1:0] in_data_i,

    input  logic             out_clk_i,
    input  logic             out_rst_i,
    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o
);
  typedef logic [AddrBits:0] pointer_t;

  // Two Gray codes are a whole lap apart when they differ in exactly their top two bits.
  localparam pointer_t Lap = pointer_t'(3 << (AddrBits - 1));

  function automatic pointer_t next(pointer_t count);
    return pointer_t'(shell_stream_pkg::increment(20'(count)));
  endfunction

  function automatic pointer_t gray(pointer_t count);
    return count ^ (count >> 1);
  endfunction

  (* ram_style = "distributed" *) logic [Width-1:0] entries[2**AddrBits];
  logic [Width-1:0] crossed_q;  // The boards' constraints know this name.
  pointer_t written_q, written_gray_q, written_seen, read_q, read_gray_q, read_seen;
  logic push, pop;

  shell_synchroniser #(
      .Width(AddrBits + 1)
  ) u_read (
      .clk_i  (in_clk_i),
      .level_i(read_gray_q),
      .level_o(read_seen)
  );
  shell_synchroniser #(
      .Width(AddrBits + 1)
  ) u_written (
      .clk_i  (out_clk_i),
      .level_i(written_gray_q),
      .level_o(written_seen)
  );

  assign in_ready_o = (written_gray_q ^ read_seen) != Lap;
  assign push = in_valid_i && in_ready_o;
  assign pop = read_gray_q != written_seen && (!out_valid_o || out_ready_i);
  assign out_data_o = crossed_q;

  always_ff @(posedge in_clk_i) begin
    if (push) begin
      entries[written_q[AddrBits-1:0]] <= in_data_i;
      written_q <= next(written_q);
      written_gray_q <= gray(next(written_q));
    end
    if (in_rst_i) {written_q, written_gray_q} <= '0;
  end

  always_ff @(posedge out_clk_i) begin
    if (out_ready_i) out_valid_o <= 1'b0;
    if (pop) begin
      out_valid_o <= 1'b1;
      crossed_q <= entries[read_q[AddrBits-1:0]];
      read_q <= next(read_q);
      read_gray_q <= gray(next(read_q));
    end
    if (out_rst_i) {out_valid_o, read_q, read_gray_q} <= '0;
  end

`ifdef FORMAL
  `include "shell_async_fifo.svh"
`endif
endmodule
