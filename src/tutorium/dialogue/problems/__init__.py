"""Word problems, and the mistakes that students make in them."""
