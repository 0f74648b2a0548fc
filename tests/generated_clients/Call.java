// Calls the service through the `java` client, with its `native` library: Call URL REQUESTS.

import java.util.List;
import java.util.Map;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.ComputingApi;
import org.openapitools.client.model.Groth16Proof;
import org.openapitools.client.model.PairRequest;
import org.openapitools.client.model.PointPair;
import org.openapitools.client.model.VerifyGroth16Request;

public class Call {
  @SuppressWarnings("unchecked")
  public static void main(String[] arguments) throws Exception {
    var client = new ApiClient();
    client.updateBaseUri(arguments[0]);
    var api = new ComputingApi(client);
    var given = client.getObjectMapper().readValue(arguments[1], Map.class);

    var request = new PairRequest().curve("bn254").g2(given.get("g2"));
    for (var g1 : List.of(given.get("g1"), List.of("1", "2"), Map.of("x", 1, "y", 2), "zz")) {
      request.addPairsItem(new PointPair().g1(g1));
    }
    for (var result : api.pairings(request).getResults()) {
      System.out.println(result.getGt() != null ? result.getGt() : result.getError().getCode());
    }

    var proof = new Groth16Proof().proof((Map<String, Object>) given.get("proof"));
    var proofs = new VerifyGroth16Request().addProofsItem(proof._public(List.of()));
    proofs.verificationKey((Map<String, Object>) given.get("key"));
    System.out.println(api.verifyGroth16(proofs).getResults().get(0).getOk() ? "valid" : "invalid");
  }
}
