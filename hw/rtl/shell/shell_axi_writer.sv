// The write half of an AXI4 subordinate. It takes a beat each cycle, and waits for nothing but the
// manager. A word is written only if all four of its strobes are set.
module shell_axi_writer #(
    parameter int unsigned DataBytes = 64
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                   axi_awvalid_i,
    output logic                   axi_awready_o,
    input  logic [           15:0] axi_awid_i,
    input  logic [           18:0] axi_awaddr_i,
    input  logic [            7:0] axi_awlen_i,
    input  logic [            2:0] axi_awsize_i,
    input  logic                   axi_wvalid_i,
    output logic                   axi_wready_o,
    input  logic [8*DataBytes-1:0] axi_wdata_i,
    input  logic [  DataBytes-1:0] axi_wstrb_i,
    output logic                   axi_bvalid_o,
    input  logic                   axi_bready_i,
    output logic [           15:0] axi_bid_o,

    output logic [DataBytes/4-1:0] write_o,
    output logic [           18:0] write_addr_o,
    output logic [8*DataBytes-1:0] write_data_o
);
  logic addressed, last, answerable;
  logic [15:0] id;
  logic [18:0] addr;

  shell_burst u_burst (
      .clk_i,
      .rst_i,
      .valid_i(axi_awvalid_i),
      .ready_o(axi_awready_o),
      .id_i(axi_awid_i),
      .addr_i(axi_awaddr_i),
      .len_i(axi_awlen_i),
      .size_i(axi_awsize_i),
      .beat_valid_o(addressed),
      .beat_ready_i(axi_wvalid_i && answerable),
      .beat_id_o(id),
      .beat_addr_o(addr),
      .beat_last_o(last)
  );

  assign axi_wready_o = addressed && answerable;

  always_ff @(posedge clk_i) begin
    write_o <= '0;
    if (axi_wvalid_i) {write_addr_o, write_data_o} <= {addr, axi_wdata_i};
    if (axi_wvalid_i && axi_wready_o) begin
      for (int word = 0; word < DataBytes / 4; word++) begin
        write_o[word] <= axi_wstrb_i[4*word+:4] == '1;
      end
    end
  end

  shell_skid #(
      .Width(16)
  ) u_response (
      .clk_i,
      .rst_i,
      .in_valid_i (addressed && axi_wvalid_i && last),
      .in_ready_o (answerable),
      .in_data_i  (id),
      .out_valid_o(axi_bvalid_o),
      .out_ready_i(axi_bready_i),
      .out_data_o (axi_bid_o)
  );

`ifdef FORMAL
  `include "shell_axi_writer.svh"
`endif
endmodule
