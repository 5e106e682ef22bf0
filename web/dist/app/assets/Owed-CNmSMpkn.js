import{d,l,s}from"./bits-B-_Uck56.js";import{H as r,S as i,T as a,bn as u,c,gn as n,m,o,s as e,un as f}from"./Switches-BT9BFXAH.js";import{t}from"./OrderCard-CMpwEb9f.js";import{t as p}from"./Sheet-BP1yUiDg.js";var h=f(),g=r(`
  query RefundsDue($after: String) {
    orders(filter: { statuses: [REFUND_DUE] }, first: 20, after: $after) { edges { cursor node { ...DeskOrder } } pageInfo { ...More } }
  }
`),_=r(`
  query FailedRefunds($after: String) {
    failedRefunds(first: 50, after: $after) {
      edges { cursor node { amount reference attempts lastAt order { id number } } }
      pageInfo { ...More }
    }
  }
`);function v(){let d=m(g,{});return h.jsx(c,{screen:d,children:({orders:l})=>h.jsx(e,{screen:d,of:l,empty:n(`Nothing is owed.`),children:({node:d})=>h.jsx(t,{order:d},d.id)})})}function y(){let d=m(_,{});return h.jsx(c,{screen:d,children:({failedRefunds:l})=>h.jsx(p,{name:n(`Failed refunds`),screen:d,of:l,empty:n(`No refund is failing.`),columns:[{title:n(`Order number`),cell:({order:d})=>h.jsx(u,{className:`link`,to:`/orders?q=${d.number}`,children:d.number})},{title:n(`Amount`),kind:`figure`,cell:({amount:d})=>a(d)},{title:n(`Attempts`),kind:`figure`,cell:({attempts:d})=>d},{title:n(`Time`),kind:`line`,cell:({lastAt:d})=>i(d)},{title:n(`Payment`),cell:({reference:d})=>d}]})})}function b(){let[r,i]=d(),a={due:n(`Refunds due`),failed:n(`Failed refunds`)},u=l(a,r.get(`tab`));return h.jsxs(h.Fragment,{children:[h.jsx(o,{children:n(`Owed`)}),h.jsx(s,{options:a,value:u,onChange:d=>i({tab:d})}),u===`due`?h.jsx(v,{}):h.jsx(y,{})]})}export{b as default};