// The systolic engine's lanes. Two of them share an adder and its registers, in alternate cycles,
// so limb k of lane i works i + k cycles after limb 0 of lane 0. A register's residue is like one
// more limb, whose k is residue_lag(Limbs).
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
    input  residue_t                   bus_residue_i,
    output residue_t                   a_residues_o[Adders],
    output residue_t                   b_residues_o[Adders],
    output logic                       damaged_o                 // the control changed on its way
);
  localparam int unsigned Lag = residue_lag(Limbs);
  localparam int unsigned LastTap = Banks * (Adders - 1) + Lag;

  logic [$bits(banked_control_t)-1:0] taps[LastTap+1];

  prime_taps #(
      .Bits  ($bits(banked_control_t)),
      .Cycles(LastTap)
  ) u_control (
      .clk_i,
      .data_i(control_i),
      .taps_o(taps),
      .damaged_o
  );

  for (genvar i = 0; i < Adders; i++) begin : g_adder
    logic [Banks-1:0] flags_q;
    logic late_sign;

    for (genvar k = 0; k < Limbs; k++) begin : g_limb
      banked_control_t control;
      logic [Bits-1:0] a, b, sum;
      logic [2**ShiftBits-2:0] spill_in;
      logic drop_b_in, carry_in;
      // verilator lint_off UNUSEDSIGNAL
      logic [2**ShiftBits-2:0] spill;  // the last limb's go nowhere
      logic drop_b, carry;
      // verilator lint_on UNUSEDSIGNAL

      assign control = taps[Banks*i+k];
      assign a = g_pair[k/2].a[k%2];
      assign b = g_pair[k/2].b[k%2];
      assign a_o[k][i] = a;
      assign b_o[k][i] = b;

      if (k == 0) begin : g_lowest
        assign spill_in  = '0;
        assign drop_b_in = control.conditional && !flags_q[control.bank];
        assign carry_in  = control.subtract;
      end else begin : g_higher
        assign spill_in  = g_limb[k-1].spill;
        assign drop_b_in = g_limb[k-1].drop_b;
        assign carry_in  = g_limb[k-1].carry;
      end

      if (k == Limbs - 1) begin : g_highest
        always_ff @(posedge clk_i) if (control.test) flags_q[control.bank] <= a[Bits-1];
      end

      prime_banked_slice #(
          .Bits(Bits)
      ) u_slice (
          .clk_i,
          .control_i(control),
          .a_i(a),
          .b_i(b),
          .spill_i(spill_in),
          .drop_b_i(drop_b_in),
          .bus_i(bus_i[k]),
          .carry_i(carry_in),
          .spill_o(spill),
          .drop_b_o(drop_b),
          .carry_o(carry),
          .sum_o(sum)
      );
    end

    for (genvar j = 0; j < Limbs / 2; j++) begin : g_pair
      banked_control_t controls[2];
      logic [Bits-1:0] sums[2], a[2], b[2];
      // verilator lint_off UNUSEDSIGNAL
      logic sign;  // only the last pair's is one
      // verilator lint_on UNUSEDSIGNAL

      assign controls = '{g_limb[2*j].control, g_limb[2*j+1].control};
      assign sums = '{g_limb[2*j].sum, g_limb[2*j+1].sum};

      prime_limb_pair #(
          .Bits(Bits)
      ) u_registers (
          .clk_i,
          .control_i(controls),
          .value_i(sums),
          .a_o(a),
          .b_o(b),
          .sign_o(sign)
      );
    end

    prime_delay #(
        .Bits  (1),
        .Cycles(Lag - (Limbs - 1))
    ) u_sign (
        .clk_i,
        .data_i(g_pair[Limbs/2-1].sign),
        .data_o(late_sign)
    );

    prime_residue_lane u_residues (
        .clk_i,
        .control_i(taps[Banks*i+Lag]),
        .sign_i(late_sign),
        .bus_i(bus_residue_i),
        .a_o(a_residues_o[i]),
        .b_o(b_residues_o[i])
    );
  end
endmodule
