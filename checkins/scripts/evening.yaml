# The alert rules know these questions by their ids. Reword them freely, and keep the ids.
name: evening
greeting: Good evening. I have a few short questions about your day.
closing: That is all my questions. Thank you, {name}, and good night.
questions:
  - id: took_meds
    type: yes_no
    ask: Did you take your medication this evening?
    reprompt: Did you take this evening's medication? Please say yes or no.

  - id: has_eaten
    type: yes_no
    ask: Have you eaten this evening?
    reprompt: Have you eaten an evening meal? Please say yes or no.

  - id: in_pain
    type: yes_no
    polarity: problem
    ask: Do you have any pain?
    reprompt: Do you have pain anywhere tonight? Please say yes or no.
    followups:
      - when: yes
        id: pain_level
        type: scale
        min: 0
        max: 10
        ask: How strong is the pain, from 0 to 10, where 10 is the worst?
        reprompt: Please pick one number for the pain, from 0 to 10.
      - when: yes
        id: pain_where
        type: text
        ask: Where is the pain?

  - id: had_fall
    type: yes_no
    polarity: problem
    ask: Did you have a fall today?
    reprompt: Did you have a fall today, even a small one? Please say yes or no.

  - id: mood
    type: scale
    min: 1
    max: 5
    ask: How is your mood, from 1 to 5, where 5 is the best?
    reprompt: Please pick one number for your mood, from 1 to 5.

  - id: message
    type: text
    ask: What would you like me to tell your family?
