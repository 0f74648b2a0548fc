// With the two clocks in any order at all, no beat is lost or repeated, and a pointer that crosses
// changes by one bit at a time.
`ifdef PROVE_shell_async_fifo
// Each side's reset lasts one edge, and then two more once the other side has had its first.
logic [1:0] f_in_edges = '0, f_out_edges = '0;
logic [Width-1:0] f_in = '0, f_out = '0;
pointer_t f_written, f_read;

always_comb assume (in_rst_i == (f_in_edges != 2'd3) && out_rst_i == (f_out_edges != 2'd3));
always_comb assume (in_data_i == f_in);

always_ff @(posedge in_clk_i) begin
  if (in_rst_i && (f_in_edges == '0 || f_out_edges != '0)) f_in_edges <= f_in_edges + 1'b1;
  if (!in_rst_i && in_valid_i && in_ready_o) f_in <= f_in + 1'b1;
  f_written <= written_gray_q;
end

always_ff @(posedge out_clk_i) begin
  if (out_rst_i && (f_out_edges == '0 || f_in_edges != '0)) f_out_edges <= f_out_edges + 1'b1;
  if (!out_rst_i && out_valid_o && out_ready_i) f_out <= f_out + 1'b1;
  f_read <= read_gray_q;
end

function automatic logic f_one_step(pointer_t changed);
  return (changed & (changed - 1'b1)) == '0;
endfunction

always_comb begin
  if (!out_rst_i && out_valid_o) assert (out_data_o == f_out && f_out != f_in);
  if (!in_rst_i) assert (f_one_step(f_written ^ written_gray_q));
  if (!out_rst_i) assert (f_one_step(f_read ^ read_gray_q));
end
`endif
