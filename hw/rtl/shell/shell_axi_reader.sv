// The read half of an AXI4 subordinate, in front of the reply ring's RAM. It gives a beat each
// cycle, and waits for nothing but the manager.
module shell_axi_reader #(
    parameter int unsigned DataBytes = 64
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                   axi_arvalid_i,
    output logic                   axi_arready_o,
    input  logic [           15:0] axi_arid_i,
    input  logic [           18:0] axi_araddr_i,
    input  logic [            7:0] axi_arlen_i,
    input  logic [            2:0] axi_arsize_i,
    output logic                   axi_rvalid_o,
    input  logic                   axi_rready_i,
    output logic [           15:0] axi_rid_o,
    output logic [8*DataBytes-1:0] axi_rdata_o,
    output logic                   axi_rlast_o,

    output logic                   advance_o,
    output logic [           18:0] read_addr_o,
    input  logic                   mapped_i,     // If not, read_addr_o reads as zero.
    input  logic [8*DataBytes-1:0] read_data_i   // Two advances later.
);
  logic addressed, last, ready;
  logic [15:0] id;
  logic [1:0] valid_q, last_q, mapped_q;
  logic [1:0][15:0] id_q;

  shell_burst u_burst (
      .clk_i,
      .rst_i,
      .valid_i(axi_arvalid_i),
      .ready_o(axi_arready_o),
      .id_i(axi_arid_i),
      .addr_i(axi_araddr_i),
      .len_i(axi_arlen_i),
      .size_i(axi_arsize_i),
      .beat_valid_o(addressed),
      .beat_ready_i(ready),
      .beat_id_o(id),
      .beat_addr_o(read_addr_o),
      .beat_last_o(last)
  );

  assign advance_o = ready && (addressed || valid_q != '0);

  always_ff @(posedge clk_i) begin
    if (advance_o) begin
      valid_q <= {valid_q[0], addressed};
      last_q <= {last_q[0], last};
      mapped_q <= {mapped_q[0], mapped_i};
      id_q <= {id_q[0], id};
    end
    if (rst_i) valid_q <= '0;
  end

  logic mapped;
  logic [8*DataBytes-1:0] data;

  shell_skid #(
      .Width(18 + 8 * DataBytes)
  ) u_port (
      .clk_i,
      .rst_i,
      .in_valid_i (valid_q[1]),
      .in_ready_o (ready),
      .in_data_i  ({mapped_q[1], last_q[1], id_q[1], read_data_i}),
      .out_valid_o(axi_rvalid_o),
      .out_ready_i(axi_rready_i),
      .out_data_o ({mapped, axi_rlast_o, axi_rid_o, data})
  );

  assign axi_rdata_o = mapped ? data : '0;

`ifdef FORMAL
  `include "shell_axi_reader.svh"
`endif
endmodule
