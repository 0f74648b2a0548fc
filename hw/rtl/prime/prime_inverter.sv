// Inverts an integer in (0, p) modulo p, up to its sign, by Bernstein and Yang's division steps:
//
//   (f, g) <- (g, (g - f) / 2) if g is odd and delta > 0, else (f, (g + (g mod 2) f) / 2)
//
// from (p, x), with delta starting at 1/2. d and e follow f and g modulo p, from (0, 1). The number
// of steps is fixed, and each takes three cycles: add, make e even, and halve. Limb k does all that
// k cycles after limb 0. The result is not reduced, and stays until clear_i.
//
// One more limb takes the same steps on the residues. If a step went wrong, the result's residue
// does not match it, or that of g does not end as 0.
module prime_inverter
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Steps = 878,
    parameter int unsigned Limbs = 8,
    parameter int unsigned Bits  = 50    // of a limb
) (
    input  logic                       clk_i,
    input  logic                       clear_i,          // two cycles or more before start_i
    input  logic                       start_i,          // with limb 0 of x
    input  logic [Limbs-1:0][Bits-1:0] modulus_i,
    input  logic [ Bits-1:0]           x_i      [Limbs],
    output logic [ Bits-1:0]           inverse_o[Limbs],
    input  residue_t                   modulus_residue_i,
    input  residue_t                   x_residue_i,
    output residue_t                   inverse_residue_o,
    output logic                       unfinished_o      // a cycle after inverse_residue_o
);
  localparam int unsigned CountBits = $clog2(Steps + 2);

  typedef struct packed {
    logic clear;
    logic load;
    logic add;
    logic swap;
    logic odd_next;  // these two are for the next cycle's `add`
    logic swap_next;
    logic make_even;
    logic add_modulus;  // with `add`, for the next cycle
    logic halve;
  } step_t;

  logic loaded_q, add_q, make_even_q, halve_q, odd_next_q, swap_next_q, swap_q, more_q;
  logic sum_is_odd_q;  // that of e and d
  logic signed [CountBits:0] zeta_q, turned_q;  // -(delta + 1/2), and what the step makes of it, + 1
  logic [CountBits-1:0] steps_q;

  always_ff @(posedge clk_i) begin
    loaded_q <= start_i;
    add_q <= loaded_q || (halve_q && more_q);
    make_even_q <= add_q;
    halve_q <= make_even_q;
    odd_next_q <= start_i ? x_i[0][0] : g_limb[0].g_sum_q[1];
    swap_next_q <= start_i ? x_i[0][0] : g_limb[0].g_sum_q[1] && zeta_q[CountBits];
    swap_q <= swap_next_q && (loaded_q || (halve_q && more_q));
    sum_is_odd_q <= g_limb[0].e[0] ^ (odd_next_q && g_limb[0].d_q[0]);
    more_q <= steps_q != CountBits'(Steps);
    turned_q <= swap_next_q ? ~zeta_q : zeta_q;
    if (add_q) begin
      zeta_q  <= turned_q - 1'b1;
      steps_q <= steps_q + 1'b1;
    end
    if (clear_i) begin
      {loaded_q, add_q, make_even_q, halve_q, swap_q} <= '0;
      zeta_q <= '1;
      steps_q <= '0;
    end
  end

  for (genvar k = 0; k <= Limbs; k++) begin : g_limb
    localparam int unsigned Size = k < Limbs ? Bits : DigitBits;

    step_t step;
    logic [Size-1:0] modulus, x, f_q, g_q, d_q, e, e_sum_q, f_term_q, d_term_q, p_term_q;
    logic g_carry, e_carry, even_carry, g_above, e_above;
    // verilator lint_off UNUSEDSIGNAL
    logic [Size-1:0] g_sum_q, e_even_q;  // both values are even
    logic g_carry_q, e_carry_q, even_carry_q;  // the last limb's go nowhere
    // verilator lint_on UNUSEDSIGNAL

    function automatic logic [Size:0] sum(logic [Size-1:0] a, logic [Size-1:0] b, logic carry);
      if (k == Limbs) return (Size + 1)'(residue_sum(residue_t'(a), residue_t'(b)));
      return {1'b0, a} + {1'b0, b} + (Size + 1)'(carry);
    endfunction

    if (k == 0) begin : g_lowest
      assign step = '{
              clear: clear_i,
              load: start_i,
              add: add_q,
              swap: swap_q,
              odd_next: odd_next_q,
              swap_next: swap_next_q,
              make_even: make_even_q,
              add_modulus: sum_is_odd_q,
              halve: halve_q
          };
      assign {g_carry, e_carry, even_carry} = {swap_q, swap_q, 1'b0};
    end else if (k < Limbs) begin : g_higher
      always_ff @(posedge clk_i) step <= g_limb[k-1].step;
      assign g_carry = g_limb[k-1].g_carry_q;
      assign e_carry = g_limb[k-1].e_carry_q;
      assign even_carry = g_limb[k-1].even_carry_q;
    end else begin : g_residues
      prime_delay #(
          .Bits  ($bits(step_t)),
          .Cycles(residue_lag(Limbs) - (Limbs - 1))
      ) u_step (
          .clk_i,
          .data_i(g_limb[k-1].step),
          .data_o(step)
      );

      assign {g_carry, e_carry, even_carry} = '0;
      assign {modulus, x} = {modulus_residue_i, x_residue_i};
      assign inverse_residue_o = d_q;
      always_ff @(posedge clk_i) unfinished_o <= !is_zero(g_sum_q);
    end

    if (k < Limbs) begin : g_values
      assign {modulus, x} = {modulus_i[k], x_i[k]};
      assign inverse_o[k] = d_q;
    end

    if (k == Limbs) begin : g_rotate
      assign {g_above, e_above} = {g_sum_q[0], e_even_q[0]};
    end else if (k == Limbs - 1) begin : g_sign
      assign {g_above, e_above} = {g_sum_q[Bits-1], e_even_q[Bits-1]};
    end else begin : g_below_sign
      assign {g_above, e_above} = {g_limb[k+1].g_sum_q[0], g_limb[k+1].e_even_q[0]};
    end

    assign e = {e_above, e_even_q[Size-1:1]};

    always_ff @(posedge clk_i) begin
      f_term_q <= !step.odd_next ? '0 : step.swap_next ? ~f_q : f_q;
      d_term_q <= !step.odd_next ? '0 : step.swap_next ? ~d_q : d_q;
      p_term_q <= step.add_modulus ? modulus : '0;
      if (step.add) begin
        {g_carry_q, g_sum_q} <= sum(g_q, f_term_q, g_carry);
        {e_carry_q, e_sum_q} <= sum(e, d_term_q, e_carry);
      end
      if (step.make_even) {even_carry_q, e_even_q} <= sum(e_sum_q, p_term_q, even_carry);
      if (step.load || step.swap) f_q <= step.load ? modulus : g_q;
      if (step.load || step.halve) g_q <= step.load ? x : {g_above, g_sum_q[Size-1:1]};
      if (step.swap) d_q <= e;
      if (step.clear) begin
        f_q <= '0;
        g_q <= '0;
        d_q <= '0;
        g_sum_q <= '0;
        e_sum_q <= '0;
        e_even_q <= k % Limbs == 0 ? 2 : 0;
      end
    end
  end
endmodule
