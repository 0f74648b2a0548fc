// The registers of two neighbouring limbs, in three half block RAMs for each port. Each limb has
// its low bits in one of its own, and the rest in the third. That one is read when the lower limb
// is, and written when the higher limb is, which runs a cycle later.
module prime_limb_pair
  import prime_pkg::*;
#(
    parameter int unsigned Bits = 50  // of a limb
) (
    input  logic                       clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  banked_control_t            control_i[2],  // the rest is for the adder
    // verilator lint_on UNUSEDSIGNAL
    input  logic            [Bits-1:0] value_i  [2],  // cycle 4
    output logic            [Bits-1:0] a_o      [2],  // cycle 2
    output logic            [Bits-1:0] b_o      [2],
    output logic                       sign_o         // a second copy of a's top bit, in cycle 2
);
  localparam int unsigned OwnBits = 36;
  localparam int unsigned RestBits = Bits - OwnBits;

  logic [OwnBits-1:0] own_a[2], own_b[2];
  logic [RestBits-1:0] written_q, lower_a, lower_b, higher_a, higher_b, higher_a_q, higher_b_q;
  logic sign;
  // verilator lint_off UNUSEDSIGNAL
  logic b_sign;
  // verilator lint_on UNUSEDSIGNAL

  for (genvar k = 0; k < 2; k++) begin : g_limb
    prime_register_file #(
        .Bits(OwnBits)
    ) u_own (
        .clk_i,
        .a_i(control_i[k].a),
        .b_i(control_i[k].b),
        .write_i(control_i[k].write),
        .d_i(control_i[k].d),
        .value_i(value_i[k][OwnBits-1:0]),
        .a_o(own_a[k]),
        .b_o(own_b[k])
    );
  end

  prime_register_file #(
      .Bits(2 * RestBits + 1)
  ) u_shared (
      .clk_i,
      .a_i(control_i[0].a),
      .b_i(control_i[0].b),
      .write_i(control_i[1].write),
      .d_i(control_i[1].d),
      .value_i({value_i[1][Bits-1], value_i[1][Bits-1:OwnBits], written_q}),
      .a_o({sign, higher_a, lower_a}),
      .b_o({b_sign, higher_b, lower_b})
  );

  always_ff @(posedge clk_i) begin
    written_q <= value_i[0][Bits-1:OwnBits];
    {sign_o, higher_a_q, higher_b_q} <= {sign, higher_a, higher_b};
  end

  assign a_o = '{{lower_a, own_a[0]}, {higher_a_q, own_a[1]}};
  assign b_o = '{{lower_b, own_b[0]}, {higher_b_q, own_b[1]}};
endmodule
