"""Model-written sources."""

PLAIN = (
    "A woman is playing a violin on the stage. Nobody is dancing in the hall. "
    "Two boys are swimming in the lake. A dog sleeps under a tree. The shop is "
    "closed."
)
HOTEL = """# Skyline Hotel

## Pool
The rooftop pool is open from May to September. It is heated. Glass bottles
are not allowed on the roof.

## Pets
Dogs are welcome for a fee of $40 per night. They may not enter the restaurant.
Early check-in costs $25. Maria Holt runs the kitchen. Peter Lang will retire in
June. Bookings rose 12% last year.

## Garage
Parking costs $18 a day. There are 1,200 spaces.

| Room | Price | Balcony |
|---|---|---|
| Classic | $90 per night | No |
| Deluxe | $140 per night | Yes |
"""
