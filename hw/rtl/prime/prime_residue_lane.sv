// The residues of the registers of two lanes. It does to them what the lanes' adder does to the
// values, and has flags of its own.
module prime_residue_lane
  import prime_isa_pkg::*;
  import prime_pkg::*;
(
    input  logic            clk_i,
    input  banked_control_t control_i,
    input  logic            sign_i,     // that of the value a, in cycle 2
    input  residue_t        bus_i,      // cycle 3
    output residue_t        a_o,        // cycle 2
    output residue_t        b_o
);
  logic [Banks-1:0] flags_q;
  residue_t augend_q, late_augend_q, shifted_q, addend_q, sum_q;
  logic write_q;
  register_t d_q;

  prime_register_file #(
      .Bits (DigitBits),
      .Ultra(1'b1)
  ) u_registers (
      .clk_i,
      .a_i(control_i.a),
      .b_i(control_i.b),
      .write_i(write_q),
      .d_i(d_q),
      .value_i(sum_q),
      .a_o,
      .b_o
  );

  // This adder has no room for a choice before it, so it adds and writes a cycle later than a limb.
  always_ff @(posedge clk_i) begin
    if (control_i.test) flags_q[control_i.bank] <= sign_i;
    augend_q <= control_i.drop_a ? '0 : a_o;
    shifted_q <= DigitBits'({b_o, b_o} << control_i.shift >> DigitBits);
    if (control_i.conditional && !flags_q[control_i.bank]) shifted_q <= '0;
    late_augend_q <= augend_q;
    addend_q <= control_i.from_bus ? bus_i : control_i.subtract ? ~shifted_q : shifted_q;
    sum_q <= residue_sum(late_augend_q, addend_q);
    {write_q, d_q} <= {control_i.write, control_i.d};
  end
endmodule
