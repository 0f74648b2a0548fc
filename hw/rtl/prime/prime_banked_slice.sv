// One limb of one adder of the systolic engine, with the registers of the two lanes that take turns
// at it. Each register has a parity bit. Whatever crosses to the next limb is registered.
//
// A value from the bus is written through the adder, whose first operand is then held at zero.
module prime_banked_slice
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter  int unsigned Bits      = 50,
    localparam int unsigned SpillBits = 2 ** ShiftBits - 1
) (
    input  logic                            clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  banked_control_t                 control_i,  // the lanes see to the flags
    // verilator lint_on UNUSEDSIGNAL
    input  logic            [SpillBits-1:0] spill_i,    // cycle 2: the bits of b that are shifted in
    input  logic                            drop_b_i,   // cycle 2
    input  logic            [     Bits-1:0] bus_i,      // cycle 3
    input  logic                            carry_i,    // cycle 3
    input  logic                            damaged_i,
    output logic            [SpillBits-1:0] spill_o,
    output logic                            drop_b_o,
    output logic                            carry_o,
    output logic                            damaged_o,  // here, or in a lower limb
    output logic            [     Bits-1:0] a_o,        // cycle 2
    output logic            [     Bits-1:0] b_o
);
  // No program reads a register in the cycle in which it is written.
  (* ram_style = "block", no_rw_check *)
  logic [Bits:0] registers[2**RegisterBits];
  logic [Bits:0] a_read_q, b_read_q, a_q, b_q, written_q;
  logic [Bits-1:0] augend_q, shifted_q, addend, sum_q;

  always_ff @(posedge clk_i) begin
    a_read_q <= registers[control_i.a];
    b_read_q <= registers[control_i.b];
    if (control_i.write) registers[control_i.d] <= written_q;
  end

  assign a_o = a_q[Bits-1:0];
  assign b_o = b_q[Bits-1:0];
  assign addend = control_i.from_bus ? bus_i : control_i.subtract ? ~shifted_q : shifted_q;

  always_ff @(posedge clk_i) begin
    a_q <= a_read_q;
    b_q <= b_read_q;
    damaged_o <= damaged_i || ^a_q || ^b_q;
    augend_q <= control_i.drop_a ? '0 : a_o;
    shifted_q <= drop_b_i ? '0 : Bits'({b_o, spill_i} << control_i.shift >> SpillBits);
    spill_o <= b_o[Bits-1-:SpillBits];
    drop_b_o <= drop_b_i;
    {carry_o, sum_q} <= {1'b0, augend_q} + {1'b0, addend} + (Bits + 1)'(carry_i);
    written_q <= {^sum_q, sum_q};
  end
endmodule
