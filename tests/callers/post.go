// Posts each file to a URL with Go's default client, in chunks, and prints each reply and status.
package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	for _, name := range os.Args[2:] {
		response := must(http.Post(os.Args[1], "application/json", must(os.Open(name))))
		fmt.Printf("%s\n%d\n", must(io.ReadAll(response.Body)), response.StatusCode)
	}
}
