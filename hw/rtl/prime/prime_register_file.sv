// Some bits of the registers of the two lanes that share an adder. A value comes two cycles after
// its address. No program reads a register in the cycle in which it is written.
module prime_register_file
  import prime_pkg::*;
#(
    parameter int unsigned Bits  = 36,
    // verilator lint_off UNUSEDPARAM
    parameter bit          Ultra = 1'b0  // asks synthesis for UltraRAM in place of block RAM
    // verilator lint_on UNUSEDPARAM
) (
    input  logic                 clk_i,
    input  register_t            a_i,
    input  register_t            b_i,
    input  logic                 write_i,
    input  register_t            d_i,
    input  logic      [Bits-1:0] value_i,
    output logic      [Bits-1:0] a_o,
    output logic      [Bits-1:0] b_o
);
  (* ram_style = Ultra ? "ultra" : "block", no_rw_check *)
  logic [Bits-1:0] registers[2**RegisterBits];
  logic [Bits-1:0] a_read_q, b_read_q;

  always_ff @(posedge clk_i) begin
    a_read_q <= registers[a_i];
    b_read_q <= registers[b_i];
    if (write_i) registers[d_i] <= value_i;
    a_o <= a_read_q;
    b_o <= b_read_q;
  end
endmodule
