// The adders against SystemVerilog's own `+`.
module prime_adder_proof #(
    parameter int unsigned Bits = 816
) (
    input logic clk_i,
    input logic [Bits-1:0] a_i,
    input logic [Bits-1:0] b_i
);
  logic [1:0] f_filled = '0;
  logic [1:0][Bits-1:0] f_sums;
  logic [Bits-1:0] sum_o;

  prime_adder #(.Bits(Bits)) u_adder (.*);

  always_ff @(posedge clk_i) {f_filled, f_sums} <= {f_filled[0], 1'b1, f_sums[0], a_i + b_i};
  always_comb if (f_filled[1]) assert (sum_o == f_sums[1]);
endmodule

// The systolic engine's adder, with all its limbs, under any instructions back to back. What it
// writes is a + (b << shift), or the difference, or the bus's value.
module prime_banked_lanes_proof
  import prime_pkg::*;
#(
    parameter int unsigned Limbs = 8,
    parameter int unsigned Bits  = 50
) (
    input logic clk_i,
    input banked_control_t control_i,
    input logic [Limbs-1:0][Bits-1:0] f_bus_i
);
  // From an instruction's cycle 2 until its highest limb has its sum.
  localparam int unsigned Age = Limbs + 1;

  logic [Bits-1:0] bus_i[Limbs], a_o[Limbs][1], b_o[Limbs][1];
  residue_t bus_residue_i, a_residues_o[1], b_residues_o[1];
  logic damaged_o;

  assign bus_residue_i = '0;

  prime_banked_lanes #(
      .Adders(1),
      .Limbs (Limbs),
      .Bits  (Bits)
  ) u_lanes (
      .*
  );

  // Index n of each history is n cycles ago.
  logic [Age-1:0] f_filled = '0;
  banked_control_t [Age:1] f_controls;
  logic [Age:1] f_flags;
  logic [Limbs-1:0][Bits-1:0] a, b, bus, written;

  always_ff @(posedge clk_i) begin
    f_filled <= {f_filled[Age-2:0], 1'b1};
    f_controls <= {f_controls[Age-1:1], control_i};
    f_flags <= {f_flags[Age-1:1], u_lanes.g_adder[0].flags_q[control_i.bank]};
  end

  for (genvar k = 0; k < Limbs; k++) begin : g_limb
    assign bus_i[k] = f_bus_i[k];

    prime_delay #(.Bits(2 * Bits), .Cycles(Age - k)) u_operands (
        .clk_i, .data_i({a_o[k][0], b_o[k][0]}), .data_o({a[k], b[k]}));
    prime_delay #(.Bits(Bits), .Cycles(Age - 1 - k)) u_bus (
        .clk_i, .data_i(bus_i[k]), .data_o(bus[k]));
    prime_delay #(.Bits(Bits), .Cycles(Limbs - 1 - k)) u_written (
        .clk_i, .data_i(u_lanes.g_adder[0].g_limb[k].sum), .data_o(written[k]));
  end

  banked_control_t second, third;  // the instruction's control in those cycles
  logic [Limbs*Bits-1:0] augend, shifted, expected;

  assign {second, third} = f_controls[Age:Age-1];
  assign augend = second.drop_a ? '0 : a;
  assign shifted = second.conditional && !f_flags[Age] ? '0 : b << second.shift;
  assign expected = third.from_bus ? augend + bus : third.subtract ? augend - shifted : augend + shifted;

  always_comb assume (!(control_i.from_bus && control_i.subtract));
  always_comb if (f_filled[Age-1]) assert (written == expected);
endmodule

module increment_proof
  import shell_stream_pkg::*;
(
    input logic [19:0] count_i
);
  always_comb assert (increment(count_i) == count_i + 20'd1);
  always_comb assert (decrement(count_i) == count_i - 20'd1);
endmodule
