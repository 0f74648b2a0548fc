// One limb of the way from the lanes to the systolic multiplier. It picks the lane whose turn it is,
// and adds the bias, a multiple of p that makes an operand positive. It also has this limb of the
// kept values, which can take the place of b for all lanes, as can the inverter's result.
// The operands' residues take the same way, as one more limb.
module prime_operand_limb
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Bits = 50
) (
    input  logic                        clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input  operand_control_t            control_i,          // `product` is for the bus
    // verilator lint_on UNUSEDSIGNAL
    input  logic             [Bits-1:0] bias_i,
    input  logic             [Bits-1:0] a_i      [8],  // cycle 2
    input  logic             [Bits-1:0] b_i      [8],
    input  logic             [Bits-1:0] inverse_i,
    input  logic             [     1:0] carries_i,          // cycle 4
    output logic             [     1:0] carries_o,
    output logic             [Bits-1:0] a_o,                // cycle 5
    output logic             [Bits-1:0] b_o,
    output logic             [Bits-1:0] stored_o            // cycle 4: a without the bias
);
  // A value is not kept while it is read, and a read that no `mul` asked for is dropped.
  (* ram_style = "ultra", no_rw_check *)
  logic [Bits-1:0] kept[KeptPlaces];
  logic [Bits-1:0] read_q, kept_q;
  logic [Bits-1:0] a_low_q, a_high_q, b_low_q, b_high_q, common_q, b_q;
  logic common, high;
  logic [1:0] adder;

  always_ff @(posedge clk_i) begin
    read_q <= kept[control_i.read_place];
    if (control_i.keep) kept[control_i.write_place] <= stored_o;
  end

  assign common = control_i.kept || control_i.inverse;
  assign {high, adder} = control_i.adder;

  // A LUT picks one of four. The sources that are not picked are zero, and the next LUT joins them.
  always_ff @(posedge clk_i) begin
    kept_q <= read_q;
    a_low_q <= high || control_i.clear ? '0 : a_i[{1'b0, adder}];
    a_high_q <= !high || control_i.clear ? '0 : a_i[{1'b1, adder}];
    b_low_q <= high || common ? '0 : b_i[{1'b0, adder}];
    b_high_q <= !high || common ? '0 : b_i[{1'b1, adder}];
    common_q <= !common ? '0 : control_i.kept ? kept_q : inverse_i;
    stored_o <= a_low_q | a_high_q;
    b_q <= b_low_q | b_high_q | common_q;
    {carries_o[0], a_o} <= {1'b0, bias_i} + {1'b0, stored_o} + (Bits + 1)'(carries_i[0]);
    {carries_o[1], b_o} <= {1'b0, bias_i} + {1'b0, b_q} + (Bits + 1)'(carries_i[1]);
  end
endmodule
