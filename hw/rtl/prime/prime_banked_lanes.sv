// The systolic engine's lanes. Two of them share an adder and a block RAM, in alternate cycles, so
// limb k of lane i works i + k cycles after limb 0 of lane 0.
module prime_banked_lanes
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Adders = 8,
    parameter int unsigned Limbs  = 8,
    parameter int unsigned Bits   = 50  // of a limb
) (
    input  logic                       clk_i,
    input  banked_control_t            control_i,
    input  logic            [Bits-1:0] bus_i    [Limbs],         // for lane i, in cycle 3 + i + k
    output logic            [Bits-1:0] a_o      [Limbs][Adders], // in cycle 2 + i + k
    output logic            [Bits-1:0] b_o      [Limbs][Adders],
    output logic                       damaged_o                 // a register's parity was wrong
);
  for (genvar t = 0; t < Banks * (Adders - 1) + Limbs; t++) begin : g_tap
    banked_control_t control;
    if (t == 0) begin : g_input
      assign control = control_i;
    end else begin : g_register
      always_ff @(posedge clk_i) control <= g_tap[t-1].control;
    end
  end

  logic [Adders-1:0] damaged;

  always_ff @(posedge clk_i) damaged_o <= damaged != 0;

  for (genvar i = 0; i < Adders; i++) begin : g_adder
    logic [Banks-1:0] flags_q;

    for (genvar k = 0; k < Limbs; k++) begin : g_limb
      banked_control_t control;
      logic [2**ShiftBits-2:0] spill_in;
      logic drop_b_in, carry_in, damaged_in, damaged_out;
      // verilator lint_off UNUSEDSIGNAL
      logic [2**ShiftBits-2:0] spill;  // the last limb's go nowhere
      logic drop_b, carry;
      // verilator lint_on UNUSEDSIGNAL

      assign control = g_tap[Banks*i+k].control;

      if (k == 0) begin : g_lowest
        assign spill_in   = '0;
        assign drop_b_in  = control.conditional && !flags_q[control.bank];
        assign carry_in   = control.subtract;
        assign damaged_in = 1'b0;
      end else begin : g_higher
        assign spill_in   = g_limb[k-1].spill;
        assign drop_b_in  = g_limb[k-1].drop_b;
        assign carry_in   = g_limb[k-1].carry;
        assign damaged_in = g_limb[k-1].damaged_out;
      end

      if (k == Limbs - 1) begin : g_highest
        always_ff @(posedge clk_i) if (control.test) flags_q[control.bank] <= a_o[k][i][Bits-1];
        assign damaged[i] = damaged_out;
      end

      prime_banked_slice #(
          .Bits(Bits)
      ) u_slice (
          .clk_i,
          .control_i(control),
          .spill_i(spill_in),
          .drop_b_i(drop_b_in),
          .bus_i(bus_i[k]),
          .carry_i(carry_in),
          .damaged_i(damaged_in),
          .spill_o(spill),
          .drop_b_o(drop_b),
          .carry_o(carry),
          .damaged_o(damaged_out),
          .a_o(a_o[k][i]),
          .b_o(b_o[k][i])
      );
    end
  end
endmodule
