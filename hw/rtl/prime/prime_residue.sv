// A weighted sum of unsigned values, modulo 3. Value k comes in cycle k, and the sum leaves in cycle
// Count + 1.
module prime_residue
  import prime_pkg::*;
#(
    parameter int unsigned Count = 8,
    parameter int unsigned Bits  = 50
) (
    input  logic                 clk_i,
    input  logic     [ Bits-1:0] values_i [Count],
    input  residue_t [Count-1:0] weights_i,
    output residue_t             sum_o
);
  if (Bits > 54) begin : g_check
    $error("three levels of LUTs take 54 bits");
  end

  for (genvar k = 0; k < Count; k++) begin : g_value
    logic [53:0] bits;
    residue_t thirds[3], residue_q, below, sum_q;

    assign bits = 54'(values_i[k]);

    for (genvar i = 0; i < 3; i++) begin : g_third
      assign thirds[i] = modulo_3(
          {modulo_3(bits[18*i+:6]), modulo_3(bits[18*i+6+:6]), modulo_3(bits[18*i+12+:6])}
      );
    end

    if (k == 0) begin : g_first
      assign below = '0;
    end else begin : g_later
      assign below = g_value[k-1].sum_q;
    end

    always_ff @(posedge clk_i) begin
      residue_q <= modulo_3({thirds[0], thirds[1], thirds[2]});
      sum_q <= modulo_3({2'b0, below, product_modulo_3(residue_q, weights_i[k])});
    end
  end

  assign sum_o = g_value[Count-1].sum_q;
endmodule
