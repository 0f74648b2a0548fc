import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;

/** Posts each file to a URL with Java's default client, and prints each reply and status. */
public class Post {
  public static void main(String[] arguments) throws Exception {
    var client = HttpClient.newHttpClient();
    for (int i = 1; i < arguments.length; i++) {
      var body = HttpRequest.BodyPublishers.ofFile(Path.of(arguments[i]));
      var request = HttpRequest.newBuilder(URI.create(arguments[0])).POST(body).build();
      var response = client.send(request, HttpResponse.BodyHandlers.ofString());
      System.out.println(response.body() + "\n" + response.statusCode());
    }
  }
}
