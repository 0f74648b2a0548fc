// Spreads an instruction over the cycles in which the systolic engine acts on it. The sequencer
// issues it for bank 0 in cycle -2, and for bank 1 in cycle -1.
module prime_banked_dispatch
  import prime_isa_pkg::*;
  import prime_pkg::*;
#(
    parameter int unsigned Lanes     = 16,
    parameter int unsigned MulCycles = 54   // from a `mul` to an instruction that reads it
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  issue_t           issue_i,
    output banked_control_t  control_o,
    output operand_control_t operands_o,
    output logic             load_o,            // lane i's, in cycle i - 1
    output lane_t            load_row_o,
    output logic             store_o,           // lane i's, in cycle i + 4
    output lane_t            store_row_o,
    output logic             clear_inverter_o,  // cycle 1
    output logic             invert_o           // cycle 4
);
  localparam int unsigned AddCycles = Banks * BankedAddLatency;

  // verilator lint_off UNUSEDSIGNAL
  issue_t issue_q[AddCycles-1];  // entry c is in cycle c - 1, and uses only its own fields
  // verilator lint_on UNUSEDSIGNAL
  logic product_due;  // in cycle 1 of the addition whose place the product takes
  logic [3:2] product_due_q;
  register_t product_register;

  prime_delay #(
      .Bits  (1),
      .Cycles(MulCycles - AddCycles + 2)
  ) u_product_due (
      .clk_i,
      .data_i(issue_q[0].multiply),
      .data_o(product_due)
  );

  prime_delay #(
      .Bits  (RegisterBits),
      .Cycles(MulCycles - 2)
  ) u_product_register (
      .clk_i,
      .data_i(issue_q[0].d),
      .data_o(product_register)
  );

  always_ff @(posedge clk_i) begin
    issue_q[0] <= issue_i;
    for (int c = 1; c < AddCycles - 1; c++) issue_q[c] <= issue_q[c-1];
    product_due_q <= {product_due_q[2], product_due};
    control_o <= '{
        a: issue_q[0].a,
        b: issue_q[0].b,
        shift: issue_q[2].shift,
        test: issue_q[2].test,
        conditional: issue_q[2].conditional,
        bank: issue_q[2].d[0],
        drop_a: issue_q[2].from_bus || product_due,
        // The reset keeps this out of a shift register, which is too slow to drive a carry chain.
        subtract: !rst_i && issue_q[3].subtract,
        from_bus: issue_q[3].from_bus || product_due_q[2],
        write: issue_q[4].write || product_due_q[3],
        d: product_due_q[3] ? product_register : issue_q[4].d
    };
  end

  // The lanes' turns at the shared buses. Lane i's is in cycle i - 1, and lane 0 has the idle ones.

  // In plain logic, since more LUTs follow than may follow a carry chain.
  function automatic lane_t lane_sum(lane_t a, lane_t b);
    logic carry = 1'b0;
    for (int i = 0; i < $bits(lane_t); i++) begin
      lane_sum[i] = a[i] ^ b[i] ^ carry;
      carry = a[i] && b[i] || carry && (a[i] || b[i]);
    end
  endfunction

  lane_t lane_q, row_q, lane_mask_q;
  place_t place_q;
  logic begins, multiply_q, store_q, kept_q, inverse_q;

  assign begins = !issue_i.d[0] && (issue_i.multiply || issue_i.store || issue_i.load);

  always_ff @(posedge clk_i) begin
    if (rst_i || lane_q == lane_t'(Lanes - 1)) begin
      {multiply_q, store_q, load_o, kept_q, inverse_q, lane_q} <= '0;
    end else if (multiply_q || store_q || load_o) begin
      lane_q <= lane_sum(lane_q, 1);
    end
    if (rst_i) begin
      {place_q, row_q, lane_mask_q} <= '0;  // so that two dispatchers agree from the start
    end else if (begins) begin
      {multiply_q, store_q, load_o} <= {issue_i.multiply, issue_i.store, issue_i.load};
      {kept_q, inverse_q, place_q} <= {issue_i.kept, issue_i.inverse, issue_i.place};
      row_q <= lane_t'(issue_i.a >> 1);
      lane_mask_q <= lane_t'(issue_i.b >> 1);
    end
  end

  assign load_row_o = lane_sum(row_q, lane_q & lane_mask_q) & lane_t'(Lanes - 1);

  typedef struct packed {
    logic  store;
    logic  kept;
    logic  inverse;
    lane_t lane;
  } turn_stage_t;

  turn_stage_t [4:0] turn_q;  // each index is a cycle
  logic product_valid;

  prime_delay #(
      .Bits  (1),
      .Cycles(MulCycles - AddCycles + 2)
  ) u_product_valid (
      .clk_i,
      .data_i(multiply_q),
      .data_o(product_valid)
  );

  always_ff @(posedge clk_i) begin
    turn_q <= {turn_q[3:0], turn_stage_t'{store_q, kept_q, inverse_q, lane_q}};
    operands_o <= '{
        read_place: place_q,
        adder: 3'(turn_q[1].lane >> 1),
        clear: issue_q[2].clear,
        kept: turn_q[1].kept,
        inverse: turn_q[1].inverse,
        keep: issue_q[4].keep,
        write_place: issue_q[4].place,
        product: product_valid
    };
    clear_inverter_o <= issue_q[1].invert || issue_q[1].clear;
    invert_o <= issue_q[4].invert;
  end

  assign store_o = turn_q[4].store;
  assign store_row_o = turn_q[4].lane;
endmodule
