// One limb of one adder of the systolic engine. Whatever crosses to the next limb is registered.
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
    input  banked_control_t                 control_i,  // the rest is for the registers and flags
    // verilator lint_on UNUSEDSIGNAL
    input  logic            [     Bits-1:0] a_i,        // cycle 2
    input  logic            [     Bits-1:0] b_i,
    input  logic            [SpillBits-1:0] spill_i,    // cycle 2: the bits of b that are shifted in
    input  logic                            drop_b_i,   // cycle 2
    input  logic            [     Bits-1:0] bus_i,      // cycle 3
    input  logic                            carry_i,    // cycle 3
    output logic            [SpillBits-1:0] spill_o,
    output logic                            drop_b_o,
    output logic                            carry_o,
    output logic            [     Bits-1:0] sum_o       // cycle 4
);
  logic [Bits-1:0] augend_q, shifted_q, addend;

  assign addend = control_i.from_bus ? bus_i : control_i.subtract ? ~shifted_q : shifted_q;

  always_ff @(posedge clk_i) begin
    augend_q <= control_i.drop_a ? '0 : a_i;
    shifted_q <= drop_b_i ? '0 : Bits'({b_i, spill_i} << control_i.shift >> SpillBits);
    spill_o <= b_i[Bits-1-:SpillBits];
    drop_b_o <= drop_b_i;
    {carry_o, sum_o} <= {1'b0, augend_q} + {1'b0, addend} + (Bits + 1)'(carry_i);
  end
endmodule
