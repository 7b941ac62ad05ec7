# Written by timeaware setup, checksum 000000000000.
name: timeaware
description: Tells the model the time.
